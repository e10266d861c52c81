from lastgood.error_log import log_error, log_path, recent_errors


def test_the_log_is_small_private_and_masked():
    for number in range(80):
        log_error("hook", f"failure {number}")
    for _ in range(2):
        log_error("hook", ValueError("bad DB_PASSWORD=Tr0ub4dor9Zq\n\x1b[31m"))
    *older, last = recent_errors()
    assert last.endswith(" hook: ValueError: bad DB_PASSWORD=•••••• ␛[31m")
    assert len(older) == 49 and older[-1].endswith("failure 79")
    assert log_path().stat().st_mode & 0o777 == 0o600


def test_a_log_that_cannot_be_written_raises_nothing(box):
    (box.home / ".local").write_text("a file where a folder should be")
    log_error("hook", "failure")
    assert recent_errors() == []
