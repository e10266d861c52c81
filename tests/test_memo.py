from lastgood.memo import memo, trim


def test_a_memo_is_emptied_only_when_it_outgrows_the_entries_in_play():
    asked = []
    remembered = memo(asked.append)
    for number in range(5000):
        remembered(number)
    trim(entries=5000)
    remembered(0)
    assert len(asked) == 5000
    trim(entries=50)
    remembered(0)
    assert len(asked) == 5001
