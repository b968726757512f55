"""Check an article against how the notes that it draws on are kept now."""

from collections.abc import Iterator

from organism import Reason, Subject
from organism.packs.writing.checks.article import examined
from organism.packs.writing.sources import permitted, taken_from, traced


def privacy(subject: Subject) -> Iterator[Reason]:
    """A note, or a sentence of one, that its owner has taken back since it was cited."""
    article = examined(subject)
    if not article.sources:
        return
    kept, drawn_on = article.sources.kept, article.cited or article.sources.listed
    traces = traced(subject.memory(), kept.values())
    mend = "Remove what the article takes from it, or undo what made it private."
    messages = []
    for id, trace in traces.items():
        note = kept[id]
        name = note.origin + f" (now {trace.source})" * (trace.source not in (None, note.origin))
        closed = trace.privacy == "withheld" or (note.public and trace.privacy == "private")
        if closed and id in drawn_on:
            messages.append(f"The cited note {name} is now private: it {trace.reason}.")
        elif trace.withheld and trace.privacy != "gone":
            # Taking the mark off a sentence does not make its words any less private.
            messages += [
                f"“{sentence}” is from a part of {name} that is now private or commented out."
                for sentence in taken_from(article.text, id, traces)
            ]
    yield from (Reason.red("privacy", each, mend) for each in dict.fromkeys(messages))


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
