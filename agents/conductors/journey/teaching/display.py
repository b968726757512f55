"""Sources, questions and results as Markdown. Every figure of progress is counted here."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from organism import Passage
from organism.packs.learning.cards import Question
from organism.text.inline import code_span
from organism.text.places import spelled

from .excerpt import Excerpt
from .marks import GAP, written
from .state import Lesson, Stop

RATINGS = ["Yes", "Partly", "No"]
_BRIEF = 60
_RIGHT = ("passed", "hinted", "relearned", "self-rated")
_REMARKS = {
    "hinted": "with a hint",
    "relearned": "on a second try",
    "self-rated": "by your own rating",
    "missed": "missed",
}
_UNANSWERED = {"skipped": "skipped", "changed": "left out because a note changed"}


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def brief(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _BRIEF else f"{text[: _BRIEF - 1]}…"


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.split("\n"))


def source(shown: Sequence[Excerpt | Passage]) -> str:
    excerpts = [Excerpt.whole(each) if isinstance(each, Passage) else each for each in shown]
    places = []
    for note, same in groupby(excerpts, key=lambda excerpt: excerpt.passage.source):
        run = list(same)
        first, last = min(e.lines[0] for e in run), max(e.lines[1] for e in run)
        passage = run[0].passage
        dated = f" ({passage.date})" if passage.dated and str(passage.date) not in note else ""
        places.append(f"{code_span(note)}, {spelled((first, last), passage.page)}{dated}")
    return f"Source: {'; '.join(places)}"


def heading(lesson: Lesson, *, titled: bool = False) -> str:
    """A title often names the answer, so it appears only above an explanation."""
    stop = lesson.stop
    same = [at for at, other in enumerate(lesson.stops) if other.kind == stop.kind]
    place = f"{stop.kind.title()} {same.index(lesson.at) + 1} of {len(same)}"
    return f"**{place}: {written(stop.title)}**" if titled and stop.title else f"**{place}**"


def asking(question: Question) -> str:
    if question.kind == "open":
        return question.text
    if question.kind == "cloze":
        return paragraphs(quoted(question.text), "What fills the gap?")
    return paragraphs(quoted(question.text), lettered(question.options), "Which fills the gap?")


def self_rating(question: Question) -> str:
    return paragraphs(
        "I can't judge that one, so you decide, or `skip` if it was no answer. The notes say:",
        quoted(reference(question)),
        lettered(RATINGS),
        "Did your answer say the same?",
    )


def rating_wanted() -> str:
    wanted = "First rate your last answer: `yes`, `partly` or `no`. `skip` leaves it unrated."
    return paragraphs(wanted, lettered(RATINGS), "Did your answer say the same?")


def reference(question: Question) -> str:
    return question.answer if question.kind == "open" else filled(question.text, question.answer)


def filled(gapped: str, term: str) -> str:
    article = "n" if term.lstrip("`")[:1].lower() in "aeiou" else ""
    return gapped.replace(f"(n) {GAP}", f"{article} {GAP}").replace(GAP, f"**{term}**")


def lettered(options: Sequence[str]) -> str:
    return "\n".join(f"- {chr(ord('A') + at)}) {option}" for at, option in enumerate(options))


def so_far(lesson: Lesson) -> str:
    return f"This is question {lesson.at + 1} of {len(lesson.stops)}."


def tally(lesson: Lesson) -> str:
    parts, checks, cards = (
        [stop for stop in lesson.stops if stop.kind == kind] for kind in ("part", "check", "card")
    )
    if cards:
        return f"**Review over.** Cards right: {_count(cards)}."
    weak = dict.fromkeys(written(p.title) for p in parts if p.outcome in ("missed", "skipped"))
    closing = f" Closing check: {_count(checks)}." if checks else ""
    return paragraphs(
        f"**Lesson over.** Parts passed: {_count(parts)}.{closing}",
        f"Still to learn: “{'”, “'.join(weak)}”." if weak else "",
    )


def _count(stops: Sequence[Stop]) -> str:
    seen = Counter[str | None](stop.outcome for stop in stops)
    remarks = "; ".join(f"{seen[name]} {text}" for name, text in _REMARKS.items() if seen[name])
    unanswered = [f"{seen[name]} {text}" for name, text in _UNANSWERED.items() if seen[name]]
    answered = len(stops) - sum(seen[name] for name in _UNANSWERED)
    right = f"{sum(seen[name] for name in _RIGHT)} of {answered}" if answered else "none answered"
    return ", ".join([f"{right} ({remarks})" if remarks else right, *unanswered])
