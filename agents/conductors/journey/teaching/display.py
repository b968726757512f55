"""Passages, questions and results as Markdown. Every figure of progress is counted here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from organism import Passage
from organism.packs.learning.cards import Question
from organism.text.fences import fenced
from organism.text.inline import code_span
from organism.text.markdown import Block, blocks, escape
from organism.text.places import spelled
from organism.text.sentences import sentences_of

from .state import Lesson, Stop

GAP = "_____"
RATINGS = ["Yes", "Partly", "No"]
_LONGEST_LISTING = 2400
_RIGHT = ("passed", "relearned", "self-rated")
_REMARKS = {
    "relearned": "on a second try",
    "self-rated": "by your own rating",
    "missed": "missed",
    "skipped": "skipped",
    "changed": "left out because a note changed",
}


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.split("\n"))


def shown(passages: Sequence[Passage]) -> str:
    """The notes' own words, without links, directives or tags."""
    sections = [list(same) for _, same in groupby(passages, key=lambda passage: passage.heading)]
    return paragraphs(
        *(
            text
            for section in sections
            for text in (
                f"**{escape(section[0].heading)}**" if sections[1:] and section[0].heading else "",
                *(block for passage in section for block in _blocks(passage.text)),
            )
        )
    )


def _blocks(text: str) -> Iterator[str]:
    parsed = blocks(text)
    written = {
        at: [sentence.markdown for sentence in same]
        for at, same in groupby(sentences_of(parsed), key=lambda sentence: sentence.block)
    }
    for at, block in enumerate(parsed):
        rows = written.get(at, [])
        if block.kind == "code" and block.text.strip():
            yield _listing(block)
        elif block.kind == "table" and rows:
            rule = " | ".join(["---"] * len(cells(rows[0])))
            lines = (" | ".join(c.replace("|", "\\|") for c in cells(row)) for row in rows)
            yield "\n".join(f"| {line} |" for line in (next(lines), rule, *lines))
        elif block.kind == "item" and block.label and rows:
            nested = block.depth - block.quoted > 1 and at and parsed[at - 1].kind == "item"
            yield f"{'   ' if nested else ''}{block.label} {' '.join(rows)}"
        elif rows:
            yield " ".join(rows)


def cells(row: str) -> list[str]:
    masked = re.sub(r"(`+).+?\1", lambda code: "x" * len(code[0]), row)
    edges = [-1, *(bar.start() for bar in re.finditer(r"(?<!\S)\|(?!\S)", masked)), len(row)]
    return [row[start + 1 : stop].strip() for start, stop in pairwise(edges)]


def _listing(block: Block) -> str:
    code = block.text[:_LONGEST_LISTING]
    language = re.split(r"[^\w+#-]", block.label)[0]
    rest = "\n\n(The listing goes on in the note.)" if code != block.text else ""
    return fenced(code, language) + rest


def source(passages: Sequence[Passage]) -> str:
    places = []
    for note, same in groupby(passages, key=lambda passage: passage.source):
        run = list(same)
        first, last = min(p.lines[0] for p in run), max(p.lines[1] for p in run)
        places.append(f"{code_span(note)}, {spelled((first, last), run[0].page)}")
    return f"Source: {'; '.join(places)}"


def heading(lesson: Lesson, *, titled: bool = False) -> str:
    """A title often names the answer, so it appears only above an explanation."""
    stop = lesson.stop
    same = [at for at, other in enumerate(lesson.stops) if other.kind == stop.kind]
    place = f"{stop.kind.title()} {same.index(lesson.at) + 1} of {len(same)}"
    return f"**{place}: {escape(stop.title)}**" if titled and stop.title else f"**{place}**"


def asking(question: Question) -> str:
    if question.kind == "open":
        return question.text
    if question.kind == "cloze":
        return paragraphs(quoted(question.text), "What fills the gap?")
    return paragraphs(quoted(question.text), lettered(question.options), "Which fills the gap?")


def self_rating(question: Question) -> str:
    return paragraphs(
        "I can't grade that with confidence. The answer is:",
        quoted(reference(question)),
        lettered(RATINGS),
        "Did your answer say the same?",
    )


def reference(question: Question) -> str:
    return question.answer if question.kind == "open" else filled(question.text, question.answer)


def filled(gapped: str, term: str) -> str:
    article = "n" if term.lstrip("`")[:1].lower() in "aeiou" else ""
    return gapped.replace(f"(n) {GAP}", f"{article} {GAP}").replace(GAP, f"**{term}**")


def lettered(options: Sequence[str]) -> str:
    return "\n".join(f"- {chr(ord('A') + at)}) {option}" for at, option in enumerate(options))


def tally(lesson: Lesson) -> str:
    parts, checks, cards = (
        [stop for stop in lesson.stops if stop.kind == kind] for kind in ("part", "check", "card")
    )
    if cards:
        return f"**Review over.** Cards right: {_count(cards)}."
    weak = dict.fromkeys(escape(p.title) for p in parts if p.outcome in ("missed", "skipped"))
    return paragraphs(
        f"**Lesson over.** Parts passed: {_count(parts)}. Closing check: {_count(checks)}.",
        f"Still to learn: “{'”, “'.join(weak)}”." if weak else "",
    )


def _count(stops: Sequence[Stop]) -> str:
    seen = Counter[str | None](stop.outcome for stop in stops)
    remarks = "; ".join(f"{seen[name]} {text}" for name, text in _REMARKS.items() if seen[name])
    right = f"{sum(seen[name] for name in _RIGHT)} of {len(stops)}"
    return f"{right} ({remarks})" if remarks else right
