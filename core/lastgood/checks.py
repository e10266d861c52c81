"""Which commands are checks. Light enough for the hook to import after every tool call."""

RUNNERS = (
    "pytest|unittest|tox|nox|mypy|pyright|ruff|tsc|eslint|jest|vitest|rspec|phpunit|ctest|bats|shellcheck"
    "|golangci-lint"
)
TOOLS = "npm|pnpm|yarn|bun|deno|cargo|go|make|just|mvn|gradle|gradlew|dotnet|swift|flutter|dart|mix|lake|rake|node"
_CHECKERS = frozenset((*RUNNERS.split("|"), "mocha", "flake8", "pylint", "rubocop", "pest", "gotestsum"))
_TASK_RUNNERS = frozenset(
    (
        *TOOLS.split("|"),
        *"manage.py artisan rails zig bazel sbt stack cabal mvnw playwright composer task".split(),
    )
)
_INTERPRETERS = ("sh", "bash", "python", "python3", "php", "ruby")
_VERBS = ("test", "build", "check", "vet", "lint", "clippy", "typecheck", "verify", "analyze")
_NOT_A_RUN = frozenset(("--help", "--version", "--collect-only", "--watch", "install", "add"))
_WRAPPERS = (
    "uv run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "bundle exec",
    "python -m",
    "python3 -m",
    "npx",
    "bunx",
)
# These run the command that follows their own arguments.
_LAUNCHERS = frozenset(
    "env time timeout nice uv uvx poetry hatch docker docker-compose xvfb-run coverage".split()
)
_QUIET = ("-q", "-qq", "-v", "-vv", "--quiet", "--verbose", "--silent", "--tb=short", "2>&1")
_WHOLE_PROJECT = (".", "./...", "test", "tests", "spec", "src")
_FILTERS = ("-k", "-t", "-m", "-p", "-run", "--filter", "--grep", "--test", "--package", "--lf")


def plain_command(command: str) -> str:
    """A command without what does not change its outcome, so that two spellings of one check match."""
    words = [word.strip("'\"").rstrip("/") or word for word in command.split() if word not in _QUIET]
    if words and "/bin/" in words[0]:
        words[0] = words[0].rpartition("/")[2]
    command = " ".join(words)
    for wrapper in _WRAPPERS:
        command = command.removeprefix(f"{wrapper} ")
    return command.replace("npm run test", "npm test")


def is_check(command: str) -> bool:
    """Whether a simple command runs tests, a build, a linter or a type checker."""
    return bool(_check_in(command))


def program_of(command: str) -> str:
    """The checker, task runner or script that a check runs: `pytest`, `npm` or `test.sh`."""
    return next(iter(_check_in(command)), "")


def targets(command: str) -> set[str]:
    """The files, folders and filters that narrow a check to a part of the project."""
    folder, _, last = command.rpartition(" && ")
    arguments = _check_in(last)[1:]
    narrowing = {word for word in arguments if word[0] != "-" and ("/" in word or "." in word)}
    narrowing.update(word for flag, word in zip(arguments, arguments[1:], strict=False) if flag in _FILTERS)  # noqa: RUF007
    return narrowing.union(folder.split()[1:]).difference(_WHOLE_PROJECT)


def _check_in(command: str) -> list[str]:
    """The name of the program that checks, and its arguments. Empty if the command is no check."""
    words = plain_command(command).split()
    while words and "=" in words[0]:  # a variable for the command
        words = plain_command(" ".join(words[1:])).split()
    if not words or not _NOT_A_RUN.isdisjoint(words):
        return []
    # A command that starts with an option has lost its wrapper, such as `uv run`.
    starts = range(1, min(len(words), 12)) if words[0] in _LAUNCHERS or words[0][0] == "-" else [0]
    return next(filter(None, (_as_check(words[start:], start > 0) for start in starts)), [])


def _as_check(words: list[str], launched: bool) -> list[str]:
    is_interpreted = words[0] in _INTERPRETERS and len(words) > 1
    program, *arguments = words[1:] if is_interpreted else words
    name = program.rpartition("/")[2]
    if name in _TASK_RUNNERS:
        telling = arguments[:2]
    elif is_interpreted or program.startswith("./") or ("/" in program and not launched):
        telling = [name]
    else:
        telling = []
    checks = name in _CHECKERS or any(verb in word for word in telling for verb in _VERBS)
    return [name, *arguments] if checks else []
