"""A task's kept sources as their notes are kept now. Ask here before one leaves."""

from collections.abc import Iterable, Mapping

from organism import KeptSource, MemoryView, Trace
from organism.privacy import Way


def traced(memory: MemoryView, sources: Iterable[KeptSource]) -> dict[str, Trace]:
    """By id, for those that are from notes."""
    notes = [source for source in sources if source.kind == "note"]
    traces = memory.trace([(note.origin, note.text) for note in notes]) if notes else []
    return {note.id: trace for note, trace in zip(notes, traces, strict=True)}


def permitted(
    memory: MemoryView, sources: Mapping[str, KeptSource], way: Way
) -> dict[str, KeptSource]:
    """Those that may go this way, each without the sentences that have been taken back."""
    traces = traced(memory, sources.values())
    allowed = {id: _permitted(source, traces.get(id), way) for id, source in sources.items()}
    return {id: source for id, source in allowed.items() if source}


def _permitted(source: KeptSource, trace: Trace | None, way: Way) -> KeptSource | None:
    if trace is None:
        return None if source.kind == "typed" and way == "target" else source
    # What was kept while a note was private may be shown only if the note still says it.
    if not trace.may_go(way) or (way == "target" and not (source.public or trace.unchanged)):
        return None
    return source.model_copy(update={"text": trace.text})
