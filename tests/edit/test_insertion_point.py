"""Where an entry goes that is added with no neighbour named. It stands between two @ in each text."""

from pathlib import Path

import pytest

from lastgood.edit.intents import Intent, Op
from lastgood.edit.splicer import Splicer
from lastgood.vocabulary.labels import TAGS, vocabulary


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("done", "## State\n- Branch: main\n- Uncommitted changes: no@\n## Done\n- NEW@\n"),
        ("done", "## State\n- Done: a.py@\n- Done: NEW@\n- Next: b.py\n"),
        ("done", "## Done@\n- NEW@\n### Shipped\n- a.py\n### Left out\n- Docs\n"),
        ("done", "## Completed\n- b.py@\n- NEW@\n## Previously completed\n- a.py\n"),
        ("done", "## Done\n\n@- NEW\n\n@These were dropped:\n- a.py\n"),
        ("evidence", "## Verification@\n- NEW\n@\n| Check | Result |\n|-|-|\n| Base | passed |\n"),
        ("evidence", "## Tests run\n- pytest: 3 passed@\n- NEW@\n## Manual smoke\nNone was run.\n"),
        ("evidence", "## Log\n1. Added a.py\n2. Test results: 6 pass\n3. Deployed@\n## Evidence\n- NEW@\n"),
        ("watch_out", "## Do not\n- Touch prod@\n## Watch out\n- NEW@\n"),
        ("watch_out", "# T\n## Next\n- Fix x.py@\n\n## Watch out\n- NEW@\n\n---\n*Written by the agent*\n"),
        ("watch_out", "## Next\n- Fix x.py@\n## Watch out\n- NEW@\n## Restore\n```bash\nsource env.sh\n"),
        ("decisions", "## 下一步工作\n- 繼續開發這個專案@\n## 決策\n- NEW@\n"),
        ("next", "## Next\n### Now\n- Fix x.py@\n- NEW@\n### v4 (planned)\n- Add search\n"),
        ("next", "## Next phase\nBuild the API@\n\n- NEW@\n\nIt must not introduce:\n- routing\n"),
    ],
)
def test_it_takes_no_meaning_from_its_place(role, text):
    before, added, after = text.split("@")
    got = Splicer((before + after).encode(), Path("a.md"), vocabulary()).apply(
        Intent(Op.ADD, "NEW", role=role)
    )
    assert got.decode() == before + added + after


def test_a_step_added_to_a_finished_task_reopens_it():
    splicer = Splicer(b"## Next session\nNo pending work.\n", Path("a.md"), vocabulary())
    after = splicer.edit(Intent(Op.ADD, "Tag it")).after
    assert after.next_step.text == "Tag it" and not after.finished


@pytest.mark.parametrize("language", "en zh ja ko es pt de fr ru tr it nl".split())
def test_every_new_label_is_a_word_that_reads_back(language):
    words = vocabulary()
    for (
        tag
    ) in "step next todo later goal done evidence decisions dead_ends watch_out open artifacts notes".split():
        title = words.title(tag, language)
        assert "*" not in title and TAGS[words.meaning(title).tag].role == TAGS[tag].role


@pytest.mark.parametrize(
    "step",
    [
        "- Nothing urgent. Keep an eye on the memory alarm, and ask Ana about the limit.",
        "- Nothing required\n  - Optional: bump the client",
        "| # | Task | Blocker |\n|-|-|-|\n| 1 | Add tests | Nothing blocking |",
    ],
)
@pytest.mark.parametrize("op", ["add", "push_next"])
def test_a_step_that_says_more_than_none_is_kept(step, op):
    after = (
        Splicer(f"## Next\n{step}\n".encode(), Path("a.md"), vocabulary())
        .apply(Intent(Op(op), "Tag it"))
        .decode()
    )
    assert "Tag it" in after and set(step.split("\n")) <= set(after.split("\n"))


def test_a_step_in_bold_stays_above_the_list_that_it_leads_in():
    text = b"## Next\n**Add an export that lets a user:**\n- pick the columns\n"
    after = Splicer(text, Path("a.md"), vocabulary()).apply(Intent(Op.ADD, "Tag it"))
    assert after.startswith(text) and b"Tag it" in after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "1. Fix a.py\n2. Fix b.py\n3. Tag it\n4. Ship it\n",
            "1. Tag it\n2. Fix a.py\n3. Fix b.py\n4. Ship it\n",
        ),
        (
            "1. Fix a.py\n## Backlog\n- Tag it\n  - as v2\n",
            "1. Tag it\n   - as v2\n2. Fix a.py\n## Backlog\n",
        ),
        ("1. Fix a.py\n1. Fix b.py\n1. Tag it\n", "1. Tag it\n1. Fix a.py\n1. Fix b.py\n"),
        (
            "9. Fix a.py\n## Backlog\n1. Ship it\n2. Tag it\n",
            "9. Tag it\n10. Fix a.py\n## Backlog\n1. Ship it\n",
        ),
    ],
)
def test_a_promoted_item_takes_the_first_number_and_the_others_move_up(before, after):
    splicer = Splicer(f"## Next\n{before}".encode(), Path("a.md"), vocabulary())
    index = [entry.text for entry in splicer.checkpoint.entries].index("Tag it")
    assert splicer.apply(Intent.on(splicer.checkpoint, index, Op.PROMOTE)).decode() == f"## Next\n{after}"
