"""JSON, YAML and TOML that do not parse are read as text, and the mistake is named."""

import re

import pytest

from lastgood.model.checkpoint import Role
from support.samples import parse


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{\n<<<<<<< HEAD\n"a": 1}', "line 2: not valid JSON: a merge conflict"),
        ("a.yaml", "next: x\n  y: [\n", "line 2: not valid YAML"),
        ("a.yaml", "a: 1\nnext: *nope\n", "line 2: not valid YAML: .nope names no anchor"),
        ("a.toml", "a = 1\r\nb = 2\r\nnext = \r\n", "line 3: not valid TOML"),
        ("a.json", '{\n"next": ["x",]\n}', "line 2: .* a comma before the closing bracket"),
        ("a.json", '{\n"next": ["Add te\n', "line 2: .* it ends too early"),
        ("a.json", '{\n// state\n"a": 1}', "line 2: .* a comment"),
        ("a.json", '{"a": "' + "x" * 90 + '" "b": 1}', r"a comma is missing.* \(column 100\)"),
        ("a.yaml", "a: é\nnext: Fix this: the parser\n", "line 2: .* a colon in it must be in quotes"),
        ("a.yaml", "done:\n  - `pytest` passes\n", "line 2: .* opens with `"),
        ("a.yaml", 'a: 1\nb: "open\nc: 2\nd: 3\n', "line 2: .* a quote is not closed"),
        ("a.yaml", "done:\n\t- a\n", "line 2: .* a tab"),
        ("a.toml", 'a = 1\ndone = ["C:\\Users"]\n', "line 2: .* a backslash must be doubled"),
        ("a.toml", 'next = "a"\nnext = "b"\n', "line 2: .* given twice"),
    ],
)
def test_a_usual_mistake_is_named(name, text, message):
    problem = parse(text, name).syntax_error
    assert re.search(message, f"line {problem.line}: {problem.message}")


BROKEN = {
    "a.yaml": "done:\n- Ported it: all of it: twice\n  and again\n"
    "next:\n  - title: a\n    status: done\n  - title: Tag it\n",
    "a.json": '{\n  // state\n  "done": [\n    "Ported it",\n  ],\n  "next": "Tag it",\n}\n',
    "a.toml": 'done = "Ported it"\npath = "C:\\Users"\n[next]\nstep = "Tag it\n',
}


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_its_entries_keep_their_roles(name, newline):
    checkpoint = parse(BROKEN[name].replace("\n", newline), name)
    assert checkpoint.syntax_error and checkpoint.syntax == "text"
    assert checkpoint.next_step.text == "Tag it"
    assert checkpoint.entries[0].role == Role.DONE and "Ported it" in checkpoint.entries[0].full


def test_a_wrapped_line_stays_with_its_entry():
    entry = parse("done:\n  - `a` passes\n    on CI too\nnext: b\n", "a.yaml").entries[0]
    assert (entry.text, entry.line, entry.end_line) == ("`a` passes\non CI too", 2, 3)


def test_a_valid_file_has_no_error():
    assert parse("next: a\n", "a.yaml").syntax_error is None
