"""Give an article new sources where it stands, and change nothing else in the file."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from organism import KeptSource, Passage
from organism.packs.writing.changes.lines import SourceLine, keys
from organism.packs.writing.text.citations import definitions, footnotes, marks, reference
from organism.packs.writing.text.phrases import phrases
from organism.packs.writing.text.research import (
    FIRST_TYPED,
    Finding,
    read_research,
    with_findings,
    write_research,
)

from .collector import kept
from .job import WriteJob
from .quoting import whole


class Footnotes:
    """The labels of one text, and the passages that new ones stand for."""

    def __init__(self, text: str, language: str, lines: Sequence[SourceLine]) -> None:
        """`lines` are all that will be cited."""
        homes = {line.home.id: line.home for line in lines if isinstance(line.home, Passage)}
        self.passages = {
            id: _narrowed(home, [line for line in lines if line.home.id == id], language)
            for id, home in homes.items()
        }
        taken = {*footnotes(text), *(mark[1] for mark in marks(text))}
        self._free = (str(number) for number in count(1) if str(number) not in taken)
        self._language = language
        self._labels: dict[tuple[str, str], str] = {}
        self._lines: dict[str, list[SourceLine]] = {}

    def labels(self, lines: Sequence[SourceLine], instead_of: str = "") -> list[str]:
        """One for each passage of these lines. A label that they replace is used again."""
        found = []
        for line in lines:
            key = (instead_of, line.home.id)
            if key not in self._labels:
                reused = instead_of and instead_of not in self._lines
                self._labels[key] = instead_of if reused else next(self._free)
            self._lines.setdefault(self._labels[key], []).append(line)
            found.append(self._labels[key])
        return [*dict.fromkeys(found)]

    def defined(self, text: str, retired: Collection[str] = ()) -> str:
        """The text with their footnotes, and without those of `retired` labels."""
        marked = {mark[1] for mark in marks(text)}
        new = {label: self._definition(label) for label in self._lines if label in marked}
        rows: list[list[str]] = [[line] for line in text.rstrip("\n").split("\n")]
        cited = [note for note in definitions(text) if note.source]
        for note in (note for note in cited if note.label in (*new, *retired)):
            first, last = note.lines
            rows[first - 1 : last] = [[] for _ in range(first - 1, last)]
            rows[first - 1] = [new.pop(note.label)] if note.label in new else []
        words = phrases(self._language).references
        heading = ["", f"## {words}"] * bool(words)
        if cited:
            rows[cited[-1].lines[1] - 1] += new.values()
        elif new:
            rows.append([*heading, "", *new.values()])
        whole = "\n".join(line for row in rows for line in row)
        bare = re.escape("\n".join(["", *heading])) + r"\n*?(?=\n\n---|\Z)"
        return (re.sub(bare, "", whole) if cited and words else whole) + "\n"

    def _definition(self, label: str) -> str:
        source = kept(self.passages[self._lines[label][0].home.id])
        numbers = [line.number for line in self._lines[label]]
        return f"[^{label}]: {reference(source, (min(numbers), max(numbers)), self._language)}"


def _narrowed(passage: Passage, cited: Sequence[SourceLine], language: str) -> Passage:
    """Without the bullets that are about something else, such as the rest of a day's note.

    A source goes to the model, and may be quoted in public.
    """
    if "```" in passage.text or "~~~" in passage.text:
        return passage
    said = keys(" ".join(text for line in cited for text in (*line.parents, line.text)), language)
    rows, numbers = list[str](), {line.number - passage.lines[0] for line in cited}
    for part in re.split(r"\n(?=\S)", passage.text):
        own = part.split("\n")
        is_cited = numbers & {*range(len(rows), len(rows) + len(own))}
        stays = is_cited or not part.startswith(("- ", "* ", "+ ")) or said & keys(part, language)
        rows += own if stays else [""] * len(own)
    text = "\n".join(rows)
    first = passage.lines[0] + len(text) - len(text.lstrip("\n"))
    lines = (first, first + text.strip("\n").count("\n"))
    changes = {"text": text.strip("\n"), "lines": lines}
    return passage if text == passage.text else passage.model_copy(update=changes)


def list_in_research(job: WriteJob, passages: Mapping[str, Sequence[Passage]]) -> None:
    """Keep these, each list in place of the source whose id it is under. "" replaces none."""
    mind, task = job.ctx.mind, job.state.task
    text = job.read("research.md") or write_research(job.state.topic, [])
    before = read_research(text, mind.sources(task)).findings
    staying = [finding for finding in before if finding.source.id not in passages]
    taken = {finding.number for finding in staying} | {*range(FIRST_TYPED, 1000)}
    free = (number for number in count(1) if number not in taken)
    listed = {finding.source.id for finding in staying}
    findings: dict[str, list[Finding]] = {id: [] for id in passages}
    for id, group in passages.items():
        for passage in group:
            source: KeptSource = kept(passage)
            mind.keep_source(task, source)
            if source.id not in listed:
                listed.add(source.id)
                quote = whole(passage)
                findings[id].append(Finding(next(free), "", source, quote.markdown, quote.lines))
    job.amend("research", with_findings(text, findings, mind.sources(task)))
