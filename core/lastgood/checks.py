"""Which commands are checks. Light enough for the hook to import after every tool call."""

RUNNERS = (
    "pytest|unittest|tox|nox|mypy|pyright|ruff|tsc|eslint|jest|vitest|rspec|phpunit|ctest|bats|shellcheck"
    "|golangci-lint"
)
TOOLS = "npm|pnpm|yarn|bun|deno|cargo|go|make|just|mvn|gradle|gradlew|dotnet|swift|flutter|dart|mix|lake|rake|node"
_VERBS = ("test", "build", "check", "vet", "lint", "clippy", "typecheck", "verify", "analyze")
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
_QUIET = ("-q", "-qq", "-v", "-vv", "--quiet", "--verbose", "--silent", "--tb=short", "2>&1")


def plain_command(command: str) -> str:
    """A command without what does not change its outcome, so that two spellings of one check match."""
    words = [word.strip("'\"").rstrip("/") or word for word in command.split() if word not in _QUIET]
    if words and "/bin/" in words[0]:
        words[0] = words[0].rpartition("/")[2]
    command = " ".join(words)
    for wrapper in _WRAPPERS:
        command = command.removeprefix(f"{wrapper} ")
    return command.replace("npm run test", "npm test")


def simple_commands(line: str) -> list[str]:
    for separator in ("&&", "|", ";"):
        line = line.replace(separator, "\n")
    return [command.strip() for command in line.split("\n")]


def is_check(command: str) -> bool:
    program, *arguments = plain_command(command).split() or [""]
    name = program.rpartition("/")[2]
    if {"--help", "--version", "--collect-only", "--watch"}.intersection(arguments):
        return False
    if name in ("sh", "bash", "python", "python3") and arguments:
        program, name = f"/{arguments[0]}", arguments[0].rpartition("/")[2]
    named = arguments[:2] if name in TOOLS.split("|") else [name] if "/" in program else []
    return name in RUNNERS.split("|") or any(verb in word for word in named for verb in _VERBS)
