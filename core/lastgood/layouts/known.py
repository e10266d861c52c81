"""The known layouts. Where two match a file, the first says how it is read."""

from lastgood.layouts.layout import Layout, Member, Membership, longest_literal, match

LAYOUTS = (
    Layout(
        "Kiro",
        Member("tasks.md", is_plan=True),
        folders=(".kiro/specs/*",),
        documents=("design.md", "requirements.md", "bugfix.md"),
    ),
    Layout(
        "OpenSpec",
        Member("tasks.md", is_plan=True),
        folders=("openspec/changes/*", "openspec/changes/archive/*"),
        documents=("proposal.md", "design.md"),
    ),
    Layout(
        "spec-kit",
        Member("tasks.md", is_plan=True, skipped_labels=("Format", "Implementation Strategy")),
        folders=("specs/*",),
        documents=("plan.md", "spec.md"),
        pointer=".specify/feature.json",
    ),
    Layout(
        "BMAD",
        Member(
            "sprint-status.yaml",
            is_plan=True,
            task_labels=("development_status",),
            skipped_tasks=r"^epic-",
            title_labels=("project",),
        ),
        Member(
            "#*-#*.md",
            "stories/#*.md",
            "spec-*.md",
            markers=(b"# tasks",),
            is_plan=True,
            task_labels=("Tasks",),
        ),
        folders=("implementation-artifacts", "sprint-artifacts"),
        has_index=True,
    ),
    Layout(
        "BMAD",
        Member("#*.md", markers=(b"# tasks",), is_plan=True, task_labels=("Tasks",)),
        folders=("docs/stories",),
        one_file=True,
    ),
    Layout(
        "Codex ExecPlan",
        Member(
            "*plans/**/*.md",
            ".agent*/*.md",
            "*plan.md",
            markers=(b"# progress", b"# decision log"),
            is_plan=True,
            needs_tasks=True,
            task_labels=("Progress",),
            watch_out_labels=("Surprises",),
        ),
        folders=("",),
        one_file=True,
    ),
    Layout(
        "dated plan",
        Member("20##-##-##*.md", is_plan=True, needs_tasks=True),
        folders=("docs/**/plans",),
        one_file=True,
    ),
    Layout(
        "plan mode",
        Member("*.md", is_plan=True, task_labels=("Steps", "Implementation", "Tasks", "Changes", "todos")),
        folders=(".claude/plans", ".cursor/plans"),
        one_file=True,
    ),
    Layout(
        "Ralph",
        Member(
            "prd.json",
            markers=(b'"userstories"',),
            is_plan=True,
            task_labels=("userStories",),
            order_key="priority",
            title_labels=("description", "branchName"),
        ),
        Member("progress.txt", is_optional=True, watch_out_labels=("Codebase Patterns",)),
        folders=("",),
    ),
    Layout(
        "feature list",
        Member("*progress.txt", "*progress.md", "progress/current.md", is_optional=True),
        Member(
            "feature_list.json",
            is_plan=True,
            needs_tasks=True,
            order_key="priority",
            title_labels=("project",),
            title="Features of {project}",
        ),
        folders=("",),
    ),
    Layout(
        "GSD",
        Member(
            "HANDOFF.json",
            is_pause_note=True,
            step_labels=("next_action",),
            title_labels=("phase_name", "phase_dir"),
            title="Paused work in {project}",
        ),
        Member(
            "**/.continue-here*.md",
            is_pause_note=True,
            step_labels=("next_action",),
            watch_out_labels=("BLOCKING CONSTRAINTS", "Critical Anti-Patterns"),
            title_labels=("phase",),
            title="Paused work in {project}",
        ),
        Member(
            "STATE.md",
            step_labels=("Next action",),
            position_labels=("Phase", "Current Phase", "Stopped at"),
            skipped_labels=("Pending Todos", "Deferred Items", "Quick Tasks Completed"),
            title_labels=("Current focus", "Current Phase", "milestone_name"),
        ),
        folders=(".planning", ".planning/workstreams/*"),
    ),
    Layout(
        "planning-with-files",
        Member("task_plan.md", is_plan=True, step_labels=("Next Step",)),
        Member("progress.md", is_optional=True),
        folders=(".planning/*", ""),
        documents=("findings.md",),
        pointer=".planning/.active_plan",
    ),
    Layout(
        "Cline memory bank",
        Member("activeContext.md", "active-context.md", "active_context.md"),
        Member("progress.md", "tasks.md", is_optional=True),
        folders=("memory-bank", "memory_bank", "cline_docs"),
        documents=("projectbrief.md", "techContext.md"),
    ),
)


_PATTERNS = tuple(
    (longest_literal(f"{folder}/{name}"), layout, member, folder, name)
    for layout in LAYOUTS
    for member in layout.members
    for folder in layout.folders
    for name in member.names
)
LITERALS = frozenset(literal for literal, *_ in _PATTERNS)  # every path in a layout holds one of these


def memberships(path: str) -> list[Membership]:
    """The parts that a file may have by its path alone, which has forward slashes."""
    path = path.lower()
    parts: dict[Member, Membership] = {}
    for literal, layout, member, folder, name in _PATTERNS:
        if literal in path and (below := match(path, folder, name)) is not None:
            parts.setdefault(
                member, Membership(layout, member, depth=below.count("/"), is_named=folder.endswith("*"))
            )
    return list(parts.values())


def is_document(path: str) -> bool:
    """Whether a file lies in the folder that a tool keeps for one task, as specifications and reviews do."""
    path = path.lower()
    return any(
        longest_literal(folder) in path and match(path, folder, "**/*") is not None
        for layout in LAYOUTS
        if not layout.one_file
        for folder in layout.folders
        if folder
    )
