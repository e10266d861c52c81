"""The project's version in its manifest, set against the versions that a checkpoint states."""

from collections.abc import Iterable
from functools import cached_property

from lastgood.files import read_text
from lastgood.model.checkpoint import Entry, Role, Syntax
from lastgood.patterns import pattern
from lastgood.repo.code import Code

MANIFESTS = """package.json pyproject.toml Cargo.toml setup.cfg pubspec.yaml composer.json mix.exs build.gradle
    build.gradle.kts DESCRIPTION VERSION go.mod CMakeLists.txt pom.xml Package.swift Gemfile""".split()
_NUMBER = r"v?(\d{1,4}\.\d{1,4}\.\d{1,6})(?![\w+-]|\.\d)"
_DECLARED = pattern(
    rf"""(?im)\A{_NUMBER}|(?:^[ \t]{{0,4}}|\A\{{\s*|", ?)"?version"?\s*[:=]?\s*["']?{_NUMBER}"""
)
_CURRENT = pattern(
    rf"(?i)(?:^\W*(?:(?:current|package|project|app) )?|\b(?:current|package|project) )version(?: is| is at)?"
    rf"[\s:*`|]+{_NUMBER}"
    rf"|\b(?:currently|now|we are|project is) (?:at|on) (?:version )?[*`]*{_NUMBER}"
)
_SET = pattern(
    r"(?i)\b(?:(?:bumped(?: the)?(?: version)?|version bumped) to|released|published|shipped|tagged"
    rf"|(?:is|are) at(?: version)?|(?:current|latest) release(?: is|:)) [*`]*{_NUMBER}"
)
_TO_RELEASE = pattern(
    rf"(?i)^\W*(?:(release|publish|tag|ship|cut)|bump(?: the)? version to|bump to) (?:version )?[*`]*{_NUMBER}"
)

type Version = tuple[int, ...]


def _parse(text: str) -> Version:
    return tuple(map(int, text.split(".")))


class Versions:
    def __init__(self, code: Code, package: str) -> None:
        self.code, self.package = code, package

    @cached_property
    def declared(self) -> tuple[str, str] | None:
        """The manifest's path and its version."""
        for name in MANIFESTS:
            if found := _DECLARED.search(read_text(self.code.root / self.package / name)):
                return self.package + name, found[1] or found[2]
        return None

    def was_ours(self, manifest: str, version: str) -> bool:
        """Whether the manifest had this version not long ago. Otherwise it may be some tool's."""
        flags = ("-n", "30", "--format=", "-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color")
        patch = self.code.git.run("log", *flags, "--", manifest, may_fail=True) or ""
        return any(
            (found := _DECLARED.search(line[1:])) and version in found.groups()
            for line in patch.split("\n")
            if version in line
        )

    def outdated(self, entries: Iterable[Entry], text: bytes) -> dict[str, str]:
        """By the key of an entry that states the newest version in a checkpoint: how the manifest has passed it."""
        stated = []
        for entry in entries:
            if entry.role in (Role.NEXT, Role.DEAD_ENDS, Role.DECISIONS) or entry.full.count(".") < 2:
                continue
            if found := _CURRENT.search(entry.full) or _SET.search(entry.full):
                version = found[found.lastindex or 0]
                stated.append((_parse(version), found.re.pattern == _CURRENT.pattern, version, entry))
        if not (stated and self.declared):
            return {}
        manifest, now = self.declared
        number, is_current, version, entry = max(stated, key=lambda one: one[:2])
        if number >= _parse(now) or now.encode() in text:
            return {}
        # A bare "version" in JSON or YAML is mostly that of the file's own format.
        is_explicit = is_current and (entry.syntax == Syntax.TEXT and not entry.label.islower())
        if not (is_explicit or self.was_ours(manifest, version)):
            return {}
        return {entry.key: f"{manifest} has moved on from {version} to {now}"}


def released_past(versions: Versions, step: str) -> str:
    """How a step to bump or release a version is overtaken by the manifest, or nothing."""
    asked = _TO_RELEASE.search(step)
    if not (asked and versions.declared):
        return ""
    manifest, now = versions.declared
    wanted = _parse(asked[2])
    # The manifest gets its version before the release, so an equal one shows only that the bump is done.
    is_done = wanted < _parse(now) or (wanted == _parse(now) and not asked[1])
    return f"{manifest} is at {now}" if is_done else ""
