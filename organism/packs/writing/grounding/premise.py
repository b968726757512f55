"""The part of a source that the entailment model reads beside a sentence, as plain statements."""

import re
from collections.abc import Sequence
from itertools import product

from organism.packs.writing.grounding.evidence import Evidence, Span, content, tokens
from organism.packs.writing.grounding.figures import figures
from organism.packs.writing.grounding.units import spelt_out

NARROW, WIDE = 60, 200
"""In words. The model's time grows with the length, and most sentences rest on little."""
_SPARE = 25
_MOST_ABOUT = 20
_LONGHAND = {"w/o": "without", "w/": "with", "b/c": "because"}
_SHORTHAND = re.compile(r"(?i)(?<![\w/])(?:w/o|b/c|w/)(?= )")
_SHORT_WORD = re.compile(r"\b[A-Za-z]{4,6}\b")


def chosen(text: str, evidence: Evidence, words: int) -> list[Span]:
    """The spans that between them hold most of the sentence, and what stands round them."""
    spans = evidence.spans
    said = {*content(text, evidence.language), *filter(str.isdigit, tokens(text))}
    near = evidence.nearest(frozenset(said), 12)
    held = {span: said & {*span.terms, *tokens(span.text)} for span in near}
    order: list[Span] = []
    while near:
        best = max(near, key=lambda span: len(held[span] & said))
        if order and not held[best] & said:
            break
        order.append(best)
        near.remove(best)
        said -= held[best]
    # The sentence before may say what "it" is, and the one after may take something back.
    places = [spans.index(span) for span in order]
    beside = [spans[n] for at in places for n in (at - 1, at + 1) if 0 <= n < len(spans)]
    taken: set[Span] = set()
    # Of a long source, a narrow reading takes little beyond what holds the sentence's words.
    spare = _SPARE if words == NARROW < len(evidence.text.split()) else 0
    # The model lets one task's state spill over to the next.
    others = [span for span in (*beside, *near) if not (span.undone or span.done)]
    for span in dict.fromkeys([*order, *others]):
        if (size := len(span.shown.split())) <= words - spare * (span not in order) or not taken:
            taken.add(span)
            words -= size
    return [span for span in spans if span in taken]


def pair(said: str, spans: Sequence[Span], evidence: Evidence) -> tuple[str, str]:
    """The spans under their parents, title and date, and the sentence, as the model reads them."""
    about = " ".join(", ".join(dict.fromkeys(evidence.about)).split()[:_MOST_ABOUT])
    lines = [about] if about else []
    for span in spans:
        if any(span.text == other.header for other in spans):
            continue
        lines += [parent for parent in span.parents if parent not in lines]
        lines.append(_stated(span))
    text = " ".join(line if line[-1] in '.!?:"”' else f"{line}." for line in lines if line)
    # The model cannot convert units, and the rules have.
    for ours, theirs in product(figures(said), figures(text)):
        if ours.units != theirs.units and ours.converts(theirs):
            text = text.replace(theirs.written, f"{theirs.written} ({ours.written})")
    return spelt_out(_in_full(text, said)), spelt_out(said)


def row(text: str, header: str) -> str:
    """A table's row, with each cell named by its column."""
    cells = zip(header.split(" | "), text.split(" | "), strict=False)
    return ", ".join(f"{name}: {cell}" if name.strip() else cell for name, cell in cells)


def _in_full(text: str, said: str) -> str:
    """A note's shorthand, and its clipped forms of the sentence's words: "prod", "Tues"."""
    text = _SHORTHAND.sub(lambda found: _LONGHAND[found[0].lower()], text)
    held, ours = set(content(text, "en")), set(tokens(said))
    new = sorted(word for word in ours if not held.issuperset(content(word, "en")))

    def glossed(found: re.Match[str]) -> str:
        short = found[0].lower()
        whole = [word for word in new if word.startswith(short) and len(word) > len(short) + 2]
        is_clipped = whole and short not in ours and content(short, "en")
        return f"{found[0]} ({whole[0]})" if is_clipped else found[0]

    return _SHORT_WORD.sub(glossed, text)


def _stated(span: Span) -> str:
    text = row(span.text, span.header) if span.header else span.text
    if span.undone:
        return f"We have not done this yet, and still need to: {text}"
    return f"I did {text}" if span.done else text
