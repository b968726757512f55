"""Carry out a cleared build: a command declared in brain.toml, or the site."""

from organism.disk.shell import run_declared
from organism.errors import BrainError, InputError
from organism.workspace import Workspace


def build(name: str, workspace: Workspace) -> str:
    settings = workspace.settings
    if command := settings.commands.get(name):
        finished = run_declared(name, command, workspace.root)
        if finished.code:
            cause = f"The command {name} failed with exit {finished.code}.\n{finished.output}"
            raise BrainError(f"{cause.rstrip()}\n", "Mend that, then build again.")
        return finished.output
    table = settings.targets.get(name, {})
    if table.get("kind", name) != "site":
        raise InputError(
            f"There is no build named {name!r}.", "Add it to [commands] in brain.toml."
        )
    from organism.packs.writing.targets.site import rebuild

    return rebuild(table, workspace.root, name)
