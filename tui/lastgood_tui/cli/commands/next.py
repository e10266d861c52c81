"""`lastgood next`"""

from argparse import Namespace

from lastgood.analysis.fate import is_their_step
from lastgood.base import UserError
from lastgood.edit.editable import body
from lastgood.files import shown_path
from lastgood.formatting import clip
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood_tui.cli.arguments import FILE, Command, flag, value
from lastgood_tui.cli.choosing import choose
from lastgood_tui.cli.editing import apply_intent, given_text
from lastgood_tui.cli.output import note, say, warn
lazy from lastgood.edit.intents import Intent, Op, Outcome

_QUOTED = 80  # characters of an entry that is only referred to


def _quoted(checkpoint: Checkpoint, index: int) -> str:
    entry = checkpoint.entries[index]
    return f"“{clip(checkpoint.redactor.mask(entry.text, entry.label), _QUOTED)}”"


def _set(project: Project, file: LoadedFile, text: str) -> None:
    saved = apply_intent(project, file, Intent(op=Op.SET_NEXT, text=text))
    old, said = project.parse(saved.before, saved.path), f"Next step set in {shown_path(saved.path)}"
    if old.step is not None and saved.outcome == Outcome.REPLACED:
        said += f"; it replaced {_quoted(old, old.step)}"
    elif old.step is not None and saved.outcome == Outcome.PUT_IN_FRONT:
        said += f", in front of {_quoted(old, old.step)}, which is kept"
    say(said)


def _list_rivals(checkpoint: Checkpoint, heading: str) -> None:
    rivals = [candidate for candidate in checkpoint.candidates if candidate.index != checkpoint.step]
    if rivals:
        print(heading)
    for rival in rivals:
        line = checkpoint.entries[rival.index].line
        say(f"  line {line}: {_quoted(checkpoint, rival.index)}, because {rival.reason}")


def _show(project: Project, file: LoadedFile, explains: bool) -> int:
    checkpoint, their_step = file.require(), project.store.memory(file.path).step
    if error := checkpoint.syntax_error:
        warn(f"{shown_path(file.path)}:{error.line}: {error.message}; it is read as text until that is fixed")
    if checkpoint.cancelled and not is_their_step(their_step, checkpoint):
        note(f"{shown_path(file.path)} has no next step: its task was called off")
        return 1
    if checkpoint.next_step is None:
        note(f"{shown_path(file.path)} has no next step")
        if explains:
            _list_rivals(checkpoint, "It could be:")
        return 1
    step = checkpoint.next_step
    say(checkpoint.redactor.mask(body(checkpoint, checkpoint.step), step.label))
    if explains:
        certainty = "This is the step" if checkpoint.sure else "This is a guess. It was picked"
        say(f"\nline {step.line}: {certainty} because {checkpoint.why}.")
        _list_rivals(checkpoint, "The other candidates:")
    elif not checkpoint.sure:
        warn("this is a guess; `--why` lists the other candidates, and `--set TEXT` states the step")
    return 0


def run(options: Namespace) -> int:
    if options.set is not None and options.why:
        raise UserError("give --set or --why, not both")
    inspector, file = choose(options.file, writing=options.set is not None)
    if options.set is None:
        return _show(inspector.project, file, options.why)
    text, step_file = given_text(options.set), inspector.project.step_file(file)
    if options.file and not inspector.project.folders and step_file.path != file.path:
        _set(inspector.project, file, text)
        warn(f"this task's tool resumes from {shown_path(step_file.path)}, so the step goes there too")
    _set(inspector.project, step_file, text)
    return 0


COMMAND = Command(
    summary="print the next step, or set it",
    arguments=[
        FILE,
        value("--set", "TEXT", "the new step; - reads standard input"),
        flag("--why", "say why this is the step, and list the other candidates"),
    ],
    run=run,
)
