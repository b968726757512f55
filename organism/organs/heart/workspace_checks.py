"""Checks of the workspace: its settings, its index, its runs and its tasks."""

from collections.abc import Iterator

from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject


def settings(subject: Subject) -> Iterator[Reason]:
    if not subject._workspace.exists:
        message = f"There is no workspace at {subject._workspace.root}."
        yield Reason.yellow("settings", message, "Run `brain init`, or name one with --workspace.")
    _ = subject._workspace.settings


def index(subject: Subject) -> Iterator[Reason]:
    folders = subject.memory().folders()
    if not folders:
        yield Reason.yellow("index", "No notes have been read yet.", "Run `brain ingest FOLDER`.")
    for folder in folders:
        if folder.missing:
            message = f"The notes at {folder.path} cannot be found."
            yield Reason.yellow("index", message, "Connect their disk, or put them back.")
        elif folder.changed:
            message = f"Notes changed since {folder.path} was read: {folder.changed}."
            yield Reason.yellow("index", message, "Run `brain ingest`.")
    if waiting := subject.memory().unembedded():
        message = f"Passages not yet embedded, and so found by their words alone: {waiting}."
        yield Reason.yellow(
            "index", message, 'Run `brain ingest`, or set [embedding] provider = "none".'
        )


def runs(subject: Subject) -> Iterator[Reason]:
    for run in subject.mind().runs(unfinished=True):
        if run.status == "interrupted" and not run.parent:
            message = f"Run {run.id} ({run.agent}) was cut off at its {run.stage} stage."
            yield Reason.yellow("runs", message, f"Run `brain resume {run.id}`.")


def tasks(subject: Subject) -> Iterator[Reason]:
    for task in subject.mind().tasks():
        if task.autonomy is None and (header := task.headers.get("autonomy")):
            message = f"Task {task.id} has `Autonomy: {header}`, so it counts as human-required."
            yield Reason.yellow("tasks", message, "Use safe, supervised or human-required.")


CHECKS: list[Check] = [settings, index, runs, tasks]
