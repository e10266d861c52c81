"""What `next` and `add` say."""

GUESS = "# T\n\n## Remaining work\n- Port the exporter\n\n## Pending\n- Ask for the sample\n"


def test_a_guess_is_called_one_and_explained_and_is_sure_once_stated(box):
    box.write("HANDOFF.md", GUESS)
    plain = box.run("next")
    assert plain.stdout == "Port the exporter\n" and "this is a guess" in plain.stderr
    why = box.run("next", "--why").stdout
    assert "line 4: This is a guess" in why and "line 7: “Ask for the sample”, because" in why
    assert "in front of “Port the exporter”, which is kept" in box.run("next", "--set", "Tag it").stdout
    assert box.run("next").stderr == ""
    assert "replaced “Tag it”" in box.run("next", "--set", "Ship it").stdout


def test_a_mask_that_comes_back_through_a_pipe_is_refused(box):
    text = "## Next\n- Use DB_PASSWORD=Tr0ub4dor9Zq to fix the parsr\n"
    box.write("HANDOFF.md", text)
    shown = box.run("next").stdout
    for command in (("next", "--set", "-"), ("add", "notes", "-")):
        done = box.run(*command, stdin=shown.replace("parsr", "parser"))
        assert done.returncode == 2 and "stands for a secret" in done.stderr and box.read() == text


def test_a_cancelled_task_has_no_step_until_the_developer_sets_one(box):
    box.write("HANDOFF.md", "# T\nStatus: cancelled\n## Next\n- Drop the table\n")
    done = box.run("next")
    assert (done.returncode, done.stdout) == (1, "") and "called off" in done.stderr
    box.run("next", "--set", "Tag it")
    assert box.run("next").stdout == "Tag it\n"
