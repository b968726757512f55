"""`brain models`: the models that run on this machine, and whether each is here."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from organism.doors.cli.invocation import Invocation
from organism.errors import BrainError
from organism.kernel.embedding.choose import embedder
from organism.kernel.embedding.local import LocalEmbedder
from organism.kernel.entailment.local import chosen

_PURPOSES = {
    "embedding": "finds notes by their meaning",
    "entailment": "reads a reworded sentence beside its source",
}


class _Local(Protocol):
    @property
    def files(self) -> list[Path]: ...

    def fetch(self, progress: Callable[[str], None]) -> None: ...


def run(invocation: Invocation, *, fetch: bool) -> int:
    with invocation.brain() as brain:  # Which reads the packs' settings too.
        workspace = brain.workspace
    models: dict[str, tuple[str, _Local]] = {}
    if isinstance(embedding := embedder(workspace), LocalEmbedder):
        models["embedding"] = embedding.model, embedding
    if entailment := chosen(workspace):
        models["entailment"] = entailment.name, entailment

    listed, lines, failed = [], [], False
    for kind, (name, model) in models.items():
        error = _fetch(model) if fetch else None
        size = sum(file.stat().st_size for file in model.files)
        state = f"here, {size / 1e6:.0f} MB" if size else "missing"
        lines += [f"{name} ({state})", f"  The {kind} model {_PURPOSES[kind]}."]
        lines += [f"  {error}"] if error else []
        listed.append(dict(kind=kind, name=name, present=bool(size), bytes=size, error=error))  # noqa: C408
        failed |= bool(error)
    lines += [f"No local {kind} model is in use." for kind in _PURPOSES if kind not in models]
    if not fetch and not all(each["present"] for each in listed):
        command = workspace.command("models", "--fetch")
        lines.append(f"A run fetches a model when it first needs it. To fetch now: {command}")
    invocation.show({"models": listed}, "\n".join(lines))
    return int(failed)


def _fetch(model: _Local) -> str | None:
    """Why it failed. One that cannot be had does not keep the other from coming."""
    try:
        model.fetch(lambda message: print(message, file=sys.stderr))
    except BrainError as error:
        return f"{error.cause} {error.mend}"
    return None
