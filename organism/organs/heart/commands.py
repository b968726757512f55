"""The commands in brain.toml that the user has made part of the gate."""

from collections.abc import Iterator
from textwrap import indent

from organism.disk.shell import run_declared
from organism.errors import BrainError
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Subject

_LINES_SHOWN = 12


def check(subject: Subject) -> Iterator[Reason]:
    order, workspace = subject.order, subject._workspace
    being_built = order.target if order and order.action == "build" else None
    for name, command in workspace.settings.commands.items():
        if not command.gate or name == being_built or not subject.is_among(command.applies_to):
            continue
        try:
            finished = run_declared(name, command, workspace.root, subject.file)
        except BrainError as error:
            yield Reason.yellow("commands", error.cause, error.mend)
            continue
        if finished.code:
            last = "\n".join(line[:300] for line in finished.output.splitlines()[-_LINES_SHOWN:])
            message = (
                f"The command {name} failed with exit {finished.code}.\n{indent(last, ' ' * 6)}"
            )
            mend = f"Mend what it reports, or change [commands.{name}] in brain.toml."
            yield Reason.red("commands", message.rstrip(), mend)
