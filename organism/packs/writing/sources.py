"""A task's kept sources as their notes are kept now. Ask here before one leaves."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from organism import KeptSource, MemoryView, Trace
from organism.packs.writing.text.citations import MARK, SOURCE_ID, footnotes
from organism.packs.writing.text.research import Research
from organism.privacy import Way
from organism.text import frontmatter
from organism.text._overlap import Erased, WordRuns, cut
from organism.text.analysis import language, terms
from organism.text.hidden import hide

# To its full stop and the marks after that, over line breaks that start no new block.
_SENTENCE = re.compile(
    r"[^\s#>*+-](?:.|\n(?![ \t]*(?:$|[#>*+|-]|\d+[.)] |\[\^|:::|```)))*?"
    r"(?:(?:[。！？]|[.!?](?![\w.]))[\"'”’)*_]*(?: ?\[\^[^\]\s]+\])*|$(?!\n[ \t]*\w))",
    re.MULTILINE,
)
_MOST = 0.5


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


def taken_from(text: str, id: str, traces: Mapping[str, Trace]) -> list[str]:
    """The sentences of an article that rest on what has been taken back of this source."""
    test = _resting(text, id, traces)
    found = (" ".join(each[0].split()) for each in _SENTENCE.finditer(hide(text)))
    return [MARK.sub("", each) for each in found if test(each)]


def for_a_model(memory: MemoryView, sources: Mapping[str, KeptSource], text: str) -> str:
    """A draft, plan or research without the sentences that rest on what may no longer be sent."""
    traces = traced(memory, sources.values())
    tests = [_resting(text, id, traces) for id, trace in traces.items() if trace.withheld]
    if not tests:
        return text
    start = found[2] if (found := frontmatter.locate(text)) else 0
    body = cut(text[start:], lambda sentence: any(test(sentence) for test in tests), _SENTENCE)[0]
    return text[:start] + body


def usable(memory: MemoryView, research: Research) -> Research:
    """The findings that may be written from, and why each of the others may not."""
    traces = traced(memory, {each.source.id: each.source for each in research.findings}.values())
    found = Research(left_out=[*research.left_out])
    for finding in research.findings:
        if (trace := traces.get(finding.source.id)) and trace.withheld:
            name, shut = finding.source.origin, Erased(trace.withheld)
            if not trace.may_go("model"):
                found.left_out.append(f"{name}, which {trace.reason}")
                continue
            found.left_out.append(f"what is now private or commented out in {name}")
            source = finding.source.model_copy(update={"text": trace.text})
            finding = replace(finding, source=source, quote=shut.cut_from(finding.quote))
            if not WordRuns(finding.quote).words:
                continue
        found.findings.append(finding)
    found.left_out = list(dict.fromkeys(found.left_out))
    return found


def _permitted(source: KeptSource, trace: Trace | None, way: Way) -> KeptSource | None:
    if trace is None:
        return None if way == "target" and not (source.kind == "web" and source.public) else source
    # What was kept while a note was private may be shown only if the note still says it.
    if not trace.may_go(way) or (way == "target" and not (source.public or trace.unchanged)):
        return None
    return source.model_copy(update={"text": trace.text})


def _resting(text: str, id: str, traces: Mapping[str, Trace]) -> Callable[[str], bool]:
    """Tests whether a sentence has the withheld words, or cites the source and is nearest them."""
    labels = {label for label, note in footnotes(text).items() if note.source == id}
    withheld, left = "\n".join(traces[id].withheld), traces[id].text
    shut, still_open = WordRuns(withheld), WordRuns("\n".join(t.text for t in traces.values()))
    code = language(withheld + left)
    shut_terms, open_terms = set(terms(withheld, code)), set(terms(left, code))

    def test(sentence: str) -> bool:
        if SOURCE_ID.search(sentence):
            return False  # A footnote, which names its source and says nothing.
        bare = MARK.sub("", sentence)
        words = WordRuns(bare)
        if labels.intersection(MARK.findall(sentence)):
            said = set(terms(bare, code))
            if not left.strip() or len(said & shut_terms) > len(said & open_terms):
                return True
        return len((words.runs & shut.runs) - still_open.runs) >= max(1, _MOST * len(words.runs))

    return test
