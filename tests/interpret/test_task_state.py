"""One vocabulary says how a task stands, however the task is written."""

import pytest

from lastgood.model.checkpoint import TaskState
from support.samples import parse


@pytest.mark.parametrize(
    "done",
    ["{} — **DONE**", "{}: done", "{} *(completed)*", "{} (done 2026-03-09)", "{} ✅ (abc1234)", "[✓] {}", "(done) {}",
     "**~~{}~~**", "{}（已完成）", "{} (erledigt)", "{}\n  - Status: done"],
)  # fmt: skip
def test_a_step_that_is_marked_done_is_passed_over(done):
    assert parse(f"## Next\n- {done.format('Port it')}\n- MARK it\n").next_step.text == "MARK it"


@pytest.mark.parametrize(
    "step",
    [
        "When done: push",
        "Move it from In Review → Done",
        "Set the job status: complete",
        "Get the check to ✓",
        "Tell Ana that it is done",
        "Show a ✓ on each saved row",
    ],
)
def test_a_step_may_speak_of_being_done(step):
    assert parse(f"## Next\n- {step}\n- other\n").next_step.text == step


FORMS = {
    "a dash": ("a.md", "## Next\n- Port it — {}\n- Tag it\n"),
    "brackets": ("a.md", "## Next\n- Port it ({})\n- Tag it\n"),
    "a sub-item": ("a.md", "## Next\n- Port it\n  - **Status:** {}\n- Tag it\n"),
    "a heading": ("a.md", "# H\n## Next\n### Port it\nStatus: {}\n### Tag it\nSoon.\n"),
    "a row": ("a.md", "## Next\n| Task | Status |\n|-|-|\n| Port it | {} |\n| Tag it | todo |\n"),
    "a record": ("a.yaml", "next:\n- title: Port it\n  status: {}\n- title: Tag it\n"),
}
WORDS = {
    "done": TaskState.DONE,
    "Merged": TaskState.DONE,
    "shipped": TaskState.DONE,
    "完了": TaskState.DONE,
    "cancelled": TaskState.CANCELLED,
    "won't fix": TaskState.CANCELLED,
    "in_progress": TaskState.DOING,
    "on hold": TaskState.BLOCKED,
    "not started": TaskState.OPEN,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_word_means_the_same_in_every_form(form):
    name, text = FORMS[form]
    for word, state in WORDS.items():
        checkpoint = parse(text.format(word), name)
        task = next(entry for entry in checkpoint.entries if "Port it" in entry.text)
        assert task.state == state, word
        assert ("Tag it" if task.is_closed else "Port it") in checkpoint.next_step.text, word


@pytest.mark.parametrize(
    "text", ["Port it — done by Friday", "Port it (fixed width)", "Port it — pass", "Complete the port"]
)
def test_a_word_in_a_sentence_is_no_mark(text):
    assert parse(f"## Next\n- {text}\n").next_step.state is None


def test_only_a_checkbox_is_drawn_as_one():
    entries = parse("## Next\n- [ ] a\n- [-] b\n- [x] c\n- d — done\n- ⬜ e\n").entries
    assert [entry.box for entry in entries] == ["[ ] ", "[-] ", "[x] ", "", ""]


def test_a_lead_in_ends_in_a_colon_or_is_bold_above_a_list():
    text = (
        "## Done\nThe two parts:\n- a\n- Under src:\n  - b\n\n**Parser side**\n- c\n\n**It all works now**\n"
    )
    assert [entry.text for entry in parse(text).entries if entry.leads_in] == [
        "The two parts:",
        "Under src:",
        "**Parser side**",
    ]
