"""Untrusted text, looking without touching, secrets and limits. The other promises are in edit/ and agents/."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from support.samples import PLAIN, handoff
from support.sandbox import LASTGOOD
from support.terminal import Terminal

READERS = (
    "list",
    "show",
    "check",
    "next",
    "brief",
    "history",
    "diff",
    "doctor",
    "runs",
    "next --why",
    "show --json",
    "list --json",
    "check --json",
)
HOSTILE = "\x1b]0;PWNED\x07\x1b[31;5m\x9b2J\u202e[bold red][/a/path] $(touch pwned)"
TOKEN = "ghp_" + "a1B2c3D4" * 5


def tour(box, first, *more):
    """The bytes that the app sends to the terminal, on every screen."""
    with Terminal([LASTGOOD], box.root, box.env, (150, 24)) as terminal:

        def until(wanted, gone):
            terminal.until(lambda: wanted in (text := terminal.text) and gone not in text)

        terminal.until(first)
        until("? help", gone="esc ")
        for key, shown in (
            ("\r", "Details"),
            ("v", "close"),
            ("r", "Brief for"),
            ("H", "History"),
            ("o", "Tasks"),
            ("!", "Findings"),
            ("e", "new line"),
            *more,
        ):
            terminal.send(key)
            until(shown, gone="? help")
            terminal.send("\x1b")
            terminal.settle(0.06)  # a key right after Esc would be read as Alt and that key
            until("? help", gone="esc ")
        terminal.send("q")
        assert terminal.ended() == 0
        return terminal.output.decode()


def test_control_sequences_and_markup_stay_text(box):
    name = "handoff-\x1b]0;PWNED\x07[b]\u202e.md"
    box.write(name, PLAIN)
    box.run("next", "--set", "Go")
    box.write(name, f"# {HOSTILE}\n## Next\n- {HOSTILE} &#27;[5m\n## Done {HOSTILE}\n- {HOSTILE} works\n")
    outputs = [box.output(command) for command in READERS]
    outputs += [box.hook("SessionStart", source="startup"), tour(box, "[bold red][/a/path]")]
    for output in outputs:
        assert not any(
            raw in output for raw in ("\x1b]0;", "\x1b[31;5m", "\x1b[5m", "\x9b", "\u202e", "PWNED\x07")
        )
    assert "␛]0;PWNED" in outputs[1] and not (box.root / "pwned").exists()


def test_secrets_are_masked_everywhere_but_kept_exactly_in_revisions(box):
    text = f"# Key {TOKEN}\n## Next\n- Use {'x' * 90} {TOKEN}\n## Done\n- {TOKEN} works\n"
    box.commit()
    box.write("HANDOFF.md", text)
    outputs = [box.hook("SessionStart", source="startup"), box.run("run", "--", "true", TOKEN).stderr]
    assert box.read().count(TOKEN) == 3
    outputs += [box.output(command) for command in (*READERS, "diff --json")]
    assert not any(TOKEN[:9] in output for output in [*outputs, tour(box, "BLOCKED")])
    assert TOKEN[:9].encode() not in box.store.read_bytes().replace(text.encode(), b"")
    box.run("restore", "1", "--yes")
    assert box.read() == text


BY_COLUMN = "## Next\n- Log in as ana:{0}\n## Notes\n| User | Password |\n|-|-|\n| ana | {0} |\n"


def change_password(box, name, form):
    box.commit("Start", {name: form.format("Hunter3Old77")})
    box.write(name, form.format("Hunter4New99"))


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("HANDOFF.md", "## Next\n- Ship a.py\n## Notes\n- **API key**: {}\n"),
        ("handoff.json", '{{"next": "Ship a.py", "notes": {{"password": "{}"}}}}'),
        ("handoff.json", '{{"next":"Ship a.py","env":[{{"name":"DB_PASSWORD","value":"{}"}}]}}'),
        ("handoff.yaml", "next: Ship a.py\nnotes:\n  password: {}\n"),
        ("handoff.yaml", "next: Ship a.py\nnotes:\n  api_key: >\n    {}\n"),
        ("HANDOFF.md", "## Next\n- Ship a.py\n## Notes\n### Admin password\n\n`{}`\n"),
        ("HANDOFF.md", BY_COLUMN),
    ],
)
def test_a_value_that_only_its_label_makes_a_secret_is_masked_too(box, name, form):
    change_password(box, name, form)
    assert [command for command in (*READERS, "diff --json") if "Hunter" in box.output(command)] == []


def test_the_app_masks_a_value_by_its_label_or_its_column_too(box):
    change_password(box, "HANDOFF.md", BY_COLUMN + "\n- **API key**: Hunter5{0:.9}\n")
    assert "Hunter" not in tour(box, "BLOCKED", ("8c", "Change line"))


def test_looking_changes_nothing_and_runs_nothing_from_the_repository(box):
    commit = box.commit(
        "Start", {"src/a.py": "a = 1\n", ".gitattributes": "* filter=x diff=x\n", "HANDOFF.md": PLAIN}
    )
    box.commit(
        "More",
        {
            "HANDOFF.md": handoff(
                f"Fixed src/a.py:1 in {commit}; `pytest` 3 passed",
                "Added src/b.py in 9be01d2",
                step="Add `make_report`",
            )
        },
    )
    box.commit("Later", {"src/c.py": "make_report = 1\n"})
    spy = box.write("../spy", f"#!/bin/sh\ntouch {box.home}/ran\ncat\n")
    spy.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.process",
        "diff.x.textconv",
        "diff.external",
        "gpg.program",
        "core.pager",
    ):
        box.git("config", key, str(spy))
    box.git("config", "log.showSignature", "true")
    (box.root / ".git/hooks").mkdir(exist_ok=True)
    (box.root / ".git/hooks/post-index-change").symlink_to(spy)
    box.write("src/a.py", "a = 22\n")
    os.utime(box.root / "src/c.py", (1, 1))

    def everything():
        return {
            path: (path.lstat().st_mtime_ns, path.lstat().st_size)
            for path in (box.root, *box.root.rglob("*"))
        }

    before = everything()
    assert {"drifted", "overtaken"} <= {finding["rule"] for finding in box.json("check")}
    for command in READERS:
        box.output(command)
    box.hook("SessionStart", source="startup")
    tour(box, "BLOCKED")
    assert everything() == before and not (box.home / "ran").exists()


def capped(box, *arguments):
    """A command under a cap on memory and processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000, 1_500_000_000))

    done = subprocess.run(
        [LASTGOOD, *arguments],
        cwd=box.root,
        env=box.env,
        capture_output=True,
        text=True,
        preexec_fn=cap,
        timeout=300,
    )
    assert done.returncode >= 0 and "Traceback" not in done.stderr, done.stderr[-2000:]
    return done


@pytest.fixture
def processor_cap():
    """Interrupt the test, even inside a regular expression, once it has used far more than linear work needs."""
    before = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("the work is not linear"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 7)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


def nested(depth):
    return "## Next\n" + "".join(f"{'  ' * level}- x\n" for level in range(depth))


BOMB = (
    "a0: &a0 [x, x]\n"
    + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    + "next: go\n"
)
CASES = {  # the file's suffix, its content, and what the refusal names, if there is one
    "10 MB": ("md", lambda: "Next: " + "x" * 9_999_994, ""),
    "a byte more": ("md", lambda: "Next: " + "x" * 9_999_995, "10 MB"),
    "too many lines": ("md", lambda: "-\n" * 200_001, "200,000 lines"),
    "100 deep": ("md", lambda: nested(100), ""),
    "101 deep": ("md", lambda: nested(101), "100 deep"),
    "deep tags": ("md", lambda: "<a>\n" * 5000, "100 deep"),
    "deep quotes": ("md", lambda: ">" * 500_000 + " x", ""),
    "deep JSON": ("json", lambda: "[" * 100_000 + "]" * 100_000, "100 deep"),
    "deep YAML": ("yaml", lambda: "[" * 100_000 + "]" * 100_000, "100 deep"),
    "deep TOML": ("toml", lambda: "a = " + "[" * 100_000 + "]" * 100_000, "100 deep"),
    "a wide array": ("json", lambda: '{"done": [' + "1," * 4_000_000 + "1]}", "200,000 values"),
    "alias expansion": ("yaml", lambda: BOMB, ""),
    "binary": ("md", lambda: bytes(range(256)) * 100, "not UTF-8"),
}


@pytest.mark.parametrize("case", CASES)
def test_at_a_limit_a_file_is_read_and_past_it_refused_by_name(box, case):
    suffix, content, refusal = CASES[case]
    box.write(f"HANDOFF.{suffix}", content())
    done = capped(box, "check", f"HANDOFF.{suffix}")
    assert (done.returncode == 2) is bool(refusal) and refusal in done.stderr


@pytest.mark.parametrize(
    "unit",
    [
        *"[`*_|<#=: -./@\\a1",
        "a.",
        "a/",
        "2026-",
        "sk-",
        "eyJ",
        "://a:",
        "token=",
        "<!--",
        "```\n",
        "= ",
        "**a",
        "(a",
        "Next. ",
        "continues from ",
        "**Next:** ",
        "landed ",
        "moved a ",
        "--token ",
        "://a:b@",
        "secret: >\n ",
        "secret:     ",
    ],
)
def test_no_text_makes_a_pattern_crawl(box, unit, processor_cap):
    run = unit * (50_000 // len(unit) // (1 + 3 * unit.count("\n")))
    box.write(
        "HANDOFF.md",
        f"# {run}\n## Next\n- {run}\n{run}x\n## Done\n- tests pass {run}\n=== {run}\n<a {run}\n## Ruled out\n- {run}\n",
    )
    assert "This is a brief" in box.output("brief")


def test_too_many_checkpoints(box):
    first = box.write("handoffs/0.md", "")
    for number in range(1, 10_001):
        os.link(first, f"handoffs/{number}.md")
    assert "10,000 checkpoints" in capped(box, "list").stderr
    assert capped(box, "show", "handoffs/1.md").returncode == 0


def test_pipes_devices_loops_and_links_that_leave(box):
    box.write("HANDOFF.md", handoff("Changed link.py:900 and pipe.py:9"))
    os.mkfifo(box.root / "handoff-pipe.md")
    os.mkfifo(box.root / "pipe.py")
    links = {
        "handoff-zero.md": "/dev/zero",
        "handoff-loop.md": "handoff-loop.md",
        "again": ".",
        "handoff-out.md": "../private.md",
        "link.py": "../private.md",
    }
    box.write("../private.md", PLAIN)
    for name, target in links.items():
        (box.root / name).symlink_to(target)
    rows = {row["path"]: row.get("problem", row["verdict"]) for row in box.json("list")}
    assert rows == {"HANDOFF.md": "ready", "handoff-pipe.md": "not a regular file"}
    for name in ("handoff-pipe.md", "handoff-zero.md", "handoff-loop.md"):
        assert capped(box, "show", name).returncode == capped(box, "next", name, "--set", "x").returncode == 2


def test_a_password_in_the_developer_s_step_stays_masked_when_its_table_is_gone(box):
    box.write("HANDOFF.md", f"{PLAIN}\n## Accounts\n| User | Password |\n|-|-|\n| ana | Hunter4New99 |\n")
    box.hook("SessionStart", source="startup")
    box.run("next", "--set", "Log in with Hunter4New99")
    box.write("HANDOFF.md", PLAIN)
    outputs = [box.hook("UserPromptSubmit"), *map(box.output, ("check", "show", "brief", "show --json"))]
    assert all("Log in with ••••••" in output for output in outputs)
    assert not any("Hunter" in output for output in outputs)
