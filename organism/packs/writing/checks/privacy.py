"""Check an article against how the notes that it draws on are kept now."""

import re
from collections.abc import Callable, Container, Iterator

from organism import KeptSource, MemoryView, Reason, Subject
from organism.packs.writing.checks.article import ExaminedArticle, examined
from organism.packs.writing.sources import permitted, taken_from, traced
from organism.packs.writing.text.parsed import parse
from organism.text.markdown import plain

# The file's name in a reference, which `citations.reference` wrote.
_ORIGIN = re.compile(r", ([^,]+\.\w{2,8})(?:, [^`]*)? \(`?src:")


def privacy(subject: Subject) -> Iterator[Reason]:
    """A note, or a sentence of one, that its owner has taken back since it was cited."""
    mend = "Remove what the article takes from it, or undo what made it private."
    for message in dict.fromkeys(taken_back(examined(subject), subject.memory)):
        yield Reason.red("privacy", message, mend)


def taken_back(article: ExaminedArticle, memory: Callable[[], MemoryView]) -> Iterator[str]:
    kept = dict(article.sources.kept) if article.sources else {}
    drawn_on = {*(article.cited or (article.sources.listed if article.sources else ()))}
    if unkept := [*_by_their_footnotes(article, kept)]:
        kept |= {source.id: source for source in unkept}
        drawn_on |= {source.id for source in unkept}
    traces = traced(memory(), kept.values()) if kept else {}
    for id, trace in traces.items():
        note = kept[id]
        name = note.origin + f" (now {trace.source})" * (trace.source not in (None, note.origin))
        closed = trace.privacy == "withheld" or (note.public and trace.privacy == "private")
        if closed and id in drawn_on:
            yield f"The cited note {name} is now private: it {trace.reason}."
        elif trace.withheld and trace.privacy != "gone":
            # Taking the mark off a sentence does not make its words any less private.
            for sentence in taken_from(article.text, id, traces):
                yield f"“{sentence}” is from a part of {name} that is now private or commented out."


def _by_their_footnotes(article: ExaminedArticle, kept: Container[str]) -> Iterator[KeptSource]:
    """A clone of the workspace has no kept sources, so each citing sentence stands for its own."""
    if all(id in kept for id in article.cited):
        return
    parsed = parse(article.text, article.signature)
    for number, unit in enumerate(parsed.units):
        for note in filter(None, map(parsed.footnotes.get, unit.labels)):
            if note.source and note.source not in kept and (named := _ORIGIN.search(note.text)):
                id, origin = f"{note.source}-{number}", plain(named[1])
                yield KeptSource(id=id, kind="note", title="", origin=origin, text=unit.text)


def quoted(subject: Subject) -> Iterator[Reason]:
    """A public source is quoted under the article, so what it holds leaves too."""
    article = examined(subject)
    kept = article.sources.kept if article.sources else {}
    cited = {id: kept[id] for id in article.cited if id in kept}
    texts = {
        f"The cited source “{source.title}” (src:{id})": source.text
        for id, source in (permitted(subject.memory(), cited, "target") if cited else {}).items()
    }
    return subject.leaks(texts, "Stop citing that source")
