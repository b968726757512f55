"""Compare each sentence's kept source with its note as it is now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from organism import InputError, KeptSource, MemoryView, Passage, Trace
from organism.packs.writing.changes import lines
from organism.packs.writing.changes.lines import SourceLine, figures, keys, lines_of
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.grounding.evidence import Evidence, tokens
from organism.packs.writing.grounding.polarity import is_negative
from organism.packs.writing.sources import traced
from organism.packs.writing.text.citations import OWN
from organism.packs.writing.text.parsed import Unit, parse
from organism.text.analysis import words
from organism.text.markdown import blocks, escape

Kind = Literal["changed", "removed", "added", "outdated", "gone", "unread"]

_A_REMARK = 5
_A_CORRECTION = 2
"""So few words are changed to correct a line, and not to polish it."""


@dataclass(frozen=True)
class LineChange:
    """What has happened to one line that a sentence rests on."""

    kind: Kind
    note: str
    """Its name now."""
    old: SourceLine
    new: SourceLine | None = None

    def __str__(self) -> str:
        new = self.new
        under = f", under “{new.parents[-1]}”" if new and new.parents and self._moved else ""
        now = f"“{new.shown}”{under}" if new else ""
        if new and self.old.undone and not new.undone:
            now += ", as done"
        return {
            "changed": f"{self.note} now says {now}. It said “{self.old.shown}”.",
            "removed": f"{self.note} no longer says “{self.old.shown}”.",
            "added": f"{self.note} now also says {now}.",
            "outdated": f"{self.note} is now marked outdated.",
            "gone": f"{self.note} is gone: it has been deleted or forgotten.",
            "unread": f"{self.note} has changed, and more than one note has that name.",
        }[self.kind].replace(".”.", ".”")

    @property
    def only_in_parents(self) -> bool:
        old, new = self.old, self.new
        same = new and old.words == new.words and old.same_state(new)
        return bool(same and self.kind == "changed")

    @property
    def lost_parents(self) -> set[str]:
        return {*self.old.parents} - {*(self.new.parents if self.new else ())}

    @property
    def _moved(self) -> bool:
        return bool(self.new and not self.old.same_parents(self.new))


@dataclass
class Standing:
    """One sentence, or one line of code, and how its sources stand."""

    unit: Unit
    now: dict[str, list[SourceLine]] = field(default_factory=dict)
    """By each source's id, what the lines that it rests on have become."""
    changes: dict[str, list[LineChange]] = field(default_factory=dict)
    """By source, those that bear on it."""
    others: list[SourceLine] = field(default_factory=list)
    """The lines that it rests on in sources that have not changed."""

    @property
    def told(self) -> str:
        return " ".join(dict.fromkeys(str(c) for each in self.changes.values() for c in each))


@dataclass
class SourceDrift:
    sentences: list[Standing] = field(default_factory=list)
    """All that rest on a source whose note has changed at all."""
    unreachable: list[str] = field(default_factory=list)
    """The notes whose folder cannot be read."""

    @property
    def affected(self) -> list[Standing]:
        return [each for each in self.sentences if each.changes]


def drift(
    text: str, sources: Sources, memory: MemoryView, checker: Checker, signature: str | None
) -> SourceDrift:
    """What has been made private is left to the privacy check, which must not quote it."""
    article, found = parse(text, signature), SourceDrift()
    cited = [id for id in article.cited.values() if id in sources.listed] or [*sources.listed]
    versions: dict[str, _Versions] = {}
    notes: dict[str, list[Passage] | None] = {}
    for id, trace in traced(memory, (sources.listed[id] for id in dict.fromkeys(cited))).items():
        source = sources.listed[id]
        if trace.privacy == "unknown":
            found.unreachable += [source.origin] * (source.origin not in found.unreachable)
        elif trace.privacy != "withheld":
            if trace.source and trace.source not in notes:
                notes[trace.source] = _read(memory, trace)
            pair = _Versions(
                source, trace, notes.get(trace.source or ""), checker, article.language
            )
            versions |= {id: pair} if pair.differ else {}
    if not versions:
        return found
    for unit, ids, only in _citing(text, sources, checker, signature):
        if not versions.keys() & ids:
            continue
        every = [line for id in ids for line in lines_of(sources.listed[id])]
        every = [line for line in every if not only or only & figures(line.text)]
        standing = Standing(unit)
        for line in lines.resting(unit.text, every, article.language):
            if line.home.id in versions:
                now, change = versions[line.home.id].follow(line, unit.text)
                standing.now.setdefault(line.home.id, []).extend(now)
                # A sentence with no mark takes only its figure from the line.
                if change and not (only and any(only <= figures(each.text) for each in now)):
                    standing.changes.setdefault(line.home.id, []).append(change)
            else:
                standing.others.append(line)
        for id in (id for id in ids if id in versions and id not in standing.now and not only):
            standing.now[id] = []  # It cites this one, and takes nothing from it.
        found.sentences.append(standing)
    _leave_to_parents(found.affected)
    return found


def _leave_to_parents(affected: Sequence[Standing]) -> None:
    """A bullet that is quoted under its parent is mended when that parent is."""
    changes = [change for each in affected for group in each.changes.values() for change in group]
    told = {change.old.text for change in changes if change.new and not change.only_in_parents}
    for each in affected:
        for id, group in [*each.changes.items()]:
            if all(
                change.only_in_parents
                and tokens(each.unit.text) in (change.old.words, tokens(change.old.markdown))
                and change.lost_parents
                and change.lost_parents <= told
                for change in group
            ):
                del each.changes[id]


def _read(memory: MemoryView, trace: Trace) -> list[Passage] | None:
    if trace.unindexed is not None:
        return trace.unindexed
    try:
        return memory.note(trace.source or "").passages
    except InputError:
        return None


def _citing(
    text: str, sources: Sources, checker: Checker, signature: str | None
) -> Iterator[tuple[Unit, list[str], set[str]]]:
    """Each unit with its sources, and the figures that are all it takes from them, if it is so."""
    article = parse(text, signature)
    cited = [id for id in dict.fromkeys(article.cited.values()) if id in sources.listed]
    unmarked = {
        (each.claim.line, each.claim.text): each.sources
        for each in checker.article(text, sources, signature)
        if each.verdict == "supported" and each.claim.states and not each.claim.labels
    }
    held = {id: figures(sources.listed[id].text) for id in cited or sources.listed}
    for unit in article.units:
        marked = [article.cited[label] for label in unit.labels if label in article.cited]
        if ids := marked or unmarked.get((unit.lines[0], unit.text)):
            yield unit, [id for id in dict.fromkeys(ids) if id in sources.listed], set()
        elif OWN not in map(str.casefold, unit.labels):
            own = figures(unit.text)
            if len(ids := [id for id in held if own & held[id]]) == 1:
                yield unit, [*ids], own & held[ids[0]]
    code = {
        line.text: id for id in held for line in lines_of(sources.listed[id]) if line.kind == "code"
    }
    for block in (block for block in blocks(text) if block.kind == "code"):
        for number, line in enumerate(text.split("\n")[: block.lines[1]], 1):
            if number >= block.lines[0] and (said := line.strip()) in code:
                yield Unit("formula", said, said, (number, number)), [code[said]], set()


class _Versions:
    """A kept source beside its note as it is now."""

    def __init__(
        self,
        source: KeptSource,
        trace: Trace,
        note: Sequence[Passage] | None,
        checker: Checker,
        language: str,
    ) -> None:
        self._checker, self._language = checker, language
        self._name = trace.source or source.origin
        self._lost: Kind | None = None
        if note is None:
            self._lost = "gone" if trace.privacy == "gone" else "unread"
        passages = note or []
        self._outdated = any(each.outdated for each in passages) and not source.outdated
        self._withheld = tokens(" ".join(trace.withheld))
        whole = any((p.text, p.parents) == (source.text, source.parents) for p in passages)
        self.differ = not trace.unchanged if self._lost else self._outdated or not whole
        self._old = lines_of(source) if self.differ else []
        self._now = [line for each in passages if self.differ for line in lines_of(each)]
        kept = {tuple(line.words) for line in self._old}
        self._new = [line for line in self._now if tuple(line.words) not in kept]

    def follow(self, old: SourceLine, sentence: str) -> tuple[list[SourceLine], LineChange | None]:
        """What the line has become, and the change if it bears on the sentence."""
        if self._lost:
            return [], LineChange(self._lost, self._name, old)
        same = [line for line in self._now if line.words == old.words]
        same.sort(
            key=lambda line: (not old.is_still(line), line.home.headings != old.home.headings)
        )
        new = same[0] if same else lines.successor(old, self._new, self._language)
        if not new:
            private = f" {' '.join(old.words)} " in f" {' '.join(self._withheld)} "
            return [], None if private else LineChange("removed", self._name, old)
        if self._bears(old, new, sentence):
            return [new], LineChange("changed", self._name, old, new)
        if added := next(self._corrections(new), None):
            return [new, added], LineChange("added", self._name, old, added)
        return [new], LineChange("outdated", self._name, old, new) if self._outdated else None

    def _bears(self, old: SourceLine, new: SourceLine, sentence: str) -> bool:
        if old.is_still(new):
            return False
        if not old.same_state(new) or old.is_exact:
            return True
        parents = (" ".join(line.parents[-len(old.parents) :]) for line in (old, new))
        if not old.same_parents(new) and not self._means_the_same(*parents, sentence=sentence):
            return True
        return not (
            lines.is_elsewhere(old.text, new.text, sentence, self._language)
            or self._means_the_same(old.text, new.text, sentence=sentence)
        )

    def _means_the_same(self, *versions: str, sentence: str) -> bool:
        """A rewording is harmless only if its meaning was read, and each bears out the other."""
        old, new = versions
        if lines.is_respelling(old, new, sentence):
            return True
        runs = lines.replaced(tokens(old), tokens(new))
        if figures(old) != figures(new) or sum(max(map(len, r)) for r in runs) <= _A_CORRECTION:
            return False
        pairs = ((old, new), (new, old))
        judged = (self._checker.against(escape(a), Evidence(escape(b))) for a, b in pairs)
        return all(not each.flagged and "nli" in each.checked_by for each in judged)

    @cached_property
    def _added(self) -> list[SourceLine]:
        """The new lines that are not old ones reworded. A new row or command corrects none."""
        still = {tuple(line.words) for line in self._now}
        lost = (line for line in self._old if tuple(line.words) not in still)
        reworded = {lines.successor(line, self._new, self._language) for line in lost}
        records = ("row", "code", "maths")
        return [line for line in self._new if line not in reworded and line.kind not in records]

    def _corrections(self, line: SourceLine) -> Iterator[SourceLine]:
        """New lines in its passage that say much the same, with another figure or a denial."""
        mine = keys(line.text, self._language) - figures(line.text)
        known = figures(" ".join(each.text for each in self._old)) | figures(line.text)
        for other in self._added:
            if other.home.id != line.home.id or other == line or other.undone:
                continue
            # A remark such as "not so" under a line needs none of its words.
            is_remark = line.text in other.parents[-1:] and len(other.words) <= _A_REMARK
            if is_remark or 2 * len(mine & keys(other.text, self._language)) >= max(len(mine), 1):
                restated = figures(line.text) - figures(other.text)
                refigured = restated and len(figures(other.text) - known) == 1
                if refigured or self._denies(other) != self._denies(line):
                    yield other

    def _denies(self, line: SourceLine) -> bool:
        return is_negative(words(line.text), self._language)
