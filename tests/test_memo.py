from lastgood.memo import memo


def test_a_memo_keeps_what_is_in_use_and_forgets_the_rest():
    asked, now = [], [0]
    remembered = memo(lambda key: asked.append(key) or key, clock=lambda: now[0])
    for key in ("kept", "dropped"):
        remembered(key)
    for number in range(5000):
        now[0] += 1
        remembered(number)
        remembered("kept")
    remembered("dropped")
    assert (asked.count("kept"), asked.count("dropped")) == (1, 2)


def test_a_memo_holds_all_of_a_large_file():
    asked = []
    remembered = memo(lambda key: asked.append(key) or key, clock=lambda: 0)
    for number in [*range(5000)] * 2:
        remembered(number)
    assert len(asked) == 5000
