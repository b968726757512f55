"""`brain install`: do what its flags ask, and say what changed."""

from pathlib import Path

from organism.disk.files import full_path
from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.doors.skills import installing, surface
from organism.doors.skills.catalogue import HOME, Catalogue
from organism.errors import InputError
from organism.text.counts import counted


def run(invocation: Invocation, folder: Path | None, *, remove: bool, tables: bool) -> int:
    root = full_path(folder or Path.home())
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file.", "Give --dir a project's folder.")
    if remove and tables:
        raise InputError("--remove and --write-agents-surface do not go together.", "Give one.")
    with output.aside():
        catalogue = Catalogue() if remove else Catalogue.of(invocation.registry)
    changes, regenerated, lines = installing.Installation(), [], []
    try:
        if tables:
            regenerated = surface.write(_surface(invocation, catalogue))
            lines += [f"Regenerated {file}" for file in regenerated] or ["The tables are current."]
        if remove:
            changes = installing.remove(root)
            lines.append(f"Removed {counted(len(changes.removed), 'file')} from {root}.")
        elif folder or not tables:
            # A verb that is broken today has not gone, and keeps its skill.
            sound = not (catalogue.left_out or invocation.registry.problems)
            changes = installing.install(root, catalogue, invocation.workspace, prune=sound)
            lines += _installed(invocation, root, changes)
    except OSError as error:
        cause = f"Cannot change {error.filename or root}: {error.strerror}."
        raise InputError(cause, "Mend that, and run the same command again.") from error
    for notice in (*catalogue.left_out, *(f"Kept {f}. {why}" for f, why in changes.kept.items())):
        output.notice(notice)
    data = {
        "dir": str(root),
        "skills": changes.skills,
        "written": [*map(str, changes.written)],
        "unchanged": [*map(str, changes.unchanged)],
        "removed": [*map(str, changes.removed)],
        "kept": [{"path": str(file), "reason": why} for file, why in changes.kept.items()],
        "left_out": catalogue.left_out,
        "regenerated": [*map(str, regenerated)],
    }
    invocation.show(data, "\n".join(lines))
    return 0


def _surface(invocation: Invocation, catalogue: Catalogue) -> surface.Surface:
    workspace, wanted = invocation.workspace, surface.Surface()
    if workspace.registry_file.exists():
        wanted |= surface.of_page(workspace.root / "AGENTS.md", catalogue.skills)
    if (HOME / "pyproject.toml").is_file():
        wanted |= surface.of_checkout(HOME, catalogue.skills)
    if not wanted:
        cause = f"There is no table to regenerate: {workspace.root} has no verbs of its own."
        raise InputError(cause, "Add one with `brain new`, or name another --workspace.")
    return wanted


def _installed(invocation: Invocation, root: Path, changes: installing.Installation) -> list[str]:
    counts = f"{counted(len(changes.written), 'file')} written, {len(changes.unchanged)} unchanged"
    if changes.removed:
        counts += f", {len(changes.removed)} removed"
    lines = [f"{len(changes.skills)} skills under {root}: {counts}."]
    if invocation.workspace.named:
        lines.append(f"They work in {invocation.workspace.root}.")
    return [*lines, "Start with /route in Claude Code, or $route in Codex."]
