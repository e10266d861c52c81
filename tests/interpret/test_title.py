"""What a checkpoint is called."""

from pathlib import Path

import pytest

from lastgood.interpret.reader import read
from lastgood.model.checkpoint import ReadingHints
from support.samples import parse


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Billing log\n\nQuality targets\n- All tests pass\n\nNext\n- Fix them\n", "Billing log"),
        ("---\nphase: 04-gain-offset\n---\n## Next\n- Run it\n", "04-gain-offset"),
        ("Goal:\n- 2026-03-09T14:00Z [USER] Ship the export\n", "Ship the export"),
    ],
)
def test_a_file_with_no_heading_for_a_title(text, title):
    assert parse(text).title == title


def test_a_limit_or_a_lead_in_is_no_title():
    text = "# Handoff\n## Out of scope\n- Billing\n## Goal\nThis session focused on:\n- Faster sync\n"
    assert parse(text).title == "Faster sync"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Tasks: Wishlist\n- [ ] a\n", "Tasks: Wishlist"),
        ("# Tasks\n- [ ] a\n", "Gift cards"),
        ("# tasks.md\n- [ ] a\n", "Gift cards"),
        ("## 1. Setup\n- [ ] a\n## 2. Routes\n- [ ] b\n", "Gift cards"),
        ("# Constraints — read first\n- Never deploy\n", "Gift cards"),
        ("# Project State\n**Focus area:** Seat counting\n", "Seat counting"),
    ],
)
def test_a_layout_names_the_task_where_the_heading_does_not(text, title):
    hints = ReadingHints(title_labels=("focus area",), default_title="Gift cards")
    assert read(text.encode(), Path("tasks.md"), hints=hints).title == title


def test_a_slogan_is_no_title():
    assert (
        parse("# Handoff\n**Core value:** One invoice for all\n## Goal\nCount seats\n").title == "Count seats"
    )
