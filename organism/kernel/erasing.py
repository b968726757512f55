"""Have Mind and the packs' stores erase what Memory has let go of, in a workspace or its copy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from organism.disk.files import read_text, write_atomic
from organism.errors import InputError
from organism.kernel import loader
from organism.kernel.registry import Registry
from organism.organs.memory.organ import MemoryOrgan
from organism.organs.memory.protocol import Quotes, Trace
from organism.organs.mind.erasing import cut_from_json
from organism.organs.mind.organ import MindOrgan
from organism.text._overlap import Erased
from organism.workspace import SHAREABLE, Workspace

Tracing = Callable[[Quotes], Sequence[Trace]]

_FEW = 200
"""Passages. To trace more would take longer than to see first which of them Mind has quoted."""


def erase(
    workspace: Workspace, mind: MindOrgan, registry: Registry, removed: Quotes, trace: Tracing
) -> None:
    """Of the passages that have left the index, erase those that have not merely moved."""
    eraser = mind.eraser()
    if len(removed) > _FEW:
        removed = [(source, text) for source, text in removed if eraser.may_quote(text)]
    erased = Erased(part for each in trace(removed) for part in each.withheld)
    changed = [bool(erased) and eraser.erase(erased)]
    for file, _ in _quoting(workspace.compose, erased):
        if file.name.endswith(".prompt.md"):
            file.unlink()  # Resuming its run writes it afresh.
    for entry in registry.hooks("stores").values():
        with suppress(InputError):  # A pack that will not load stops only what uses it.
            changed.append(mind.open(loader.load(entry)).erase(trace))
    if any(changed):
        mind.scrub()


def from_a_copy(workspace: Workspace, registry: Registry, folder: Path) -> list[Path]:
    """Leave in the copy only what may go into a backup now.

    Returns the articles in it that still have such words: those are the person's own to edit.
    """
    copy = Workspace(folder)
    named = partial(loader.registered, registry, "stores")
    with (
        closing(MindOrgan(copy, readonly=False, named=named)) as mind,
        closing(MemoryOrgan(workspace, readonly=False, index=copy.index)) as memory,
    ):
        kept = [
            (task, source)
            for task in mind.tasks()
            for source in mind.sources(task.id).values()
            if source.kind == "note"
        ]
        quotes = [(source.origin, source.text) for _, source in kept]
        traces = memory.trace(quotes)
        taken = [quote for quote, trace in zip(quotes, traces, strict=True) if trace.withheld]
        removed = [*memory.purge(), *taken]
        if copy.state.exists():
            erase(copy, mind, registry, removed, memory.trace)
        for (task, source), trace in zip(kept, traces, strict=True):
            if not trace.may_go("backup"):
                (task.folder / "sources" / f"{source.id}.md").unlink(missing_ok=True)
    erased = Erased(part for trace in traces for part in trace.withheld)
    for file, text in _quoting(copy.mind, erased):
        if file.name not in SHAREABLE:
            write_atomic(file, erased.cut_from(text))
    for file in copy.mind.rglob("*.json") if erased else ():
        if file.name not in SHAREABLE:
            with suppress(InputError, ValueError):  # It is no JSON, so no record of ours.
                write_atomic(file, cut_from_json(read_text(file), erased))
    return [file.relative_to(folder) for file, _ in _quoting(copy.articles, erased)]


def _quoting(folder: Path, erased: Erased) -> Iterator[tuple[Path, str]]:
    for file in sorted(folder.rglob("*.md")) if erased else ():
        with suppress(InputError):  # It is no text, as with a `._` file from macOS.
            if erased.is_in(text := read_text(file)):
                yield file, text
