"""Open questions made by rule: the reason for a claim, the points of a list, a section's gist."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from organism import Passage
from organism.text import standalone
from organism.text.markdown import escape
from organism.text.sentences import Sentence
from organism.text.standalone import Footing

from .facts import GOOD, STRONG, footing_in, is_idle, length, sentences_in
from .terms import CODE, masked, unstressed
from .vocabulary import Vocabulary

_BECAUSE = re.compile(
    r"(?<!not)(?<! is)(?<!only)(?:,? (?:because(?! of)|porque|parce que|weil)|, since) "
)
_LEAST_WORTH = 0.05


@dataclass(frozen=True)
class Recall:
    text: str
    answer: str
    evidence: str
    passage: Passage
    worth: float


def recalls(passage: Passage, vocabulary: Vocabulary) -> list[Recall]:
    """The best first."""
    found = [*_reasons(passage, vocabulary), *_lists(passage), *_gist(passage, vocabulary)]
    return sorted(found, key=lambda recall: -recall.worth)


def _place(passage: Passage) -> str:
    names = dict.fromkeys(name.rstrip("?") for name in (passage.title, *passage.headings[-2:]))
    return escape(" > ".join(filter(None, names))).replace("?", "`?`")


def _reasons(passage: Passage, vocabulary: Vocabulary) -> Iterator[Recall]:
    footing = footing_in(passage, vocabulary)
    for sentence in sentences_in(passage.text):
        text = unstressed(sentence.markdown)[0]
        because = _BECAUSE.search(masked(text))
        if not because or "?" in text or not standalone.is_finished(sentence):
            continue
        claim, reason = text[: because.start()], text[because.end() :]
        whole = length(claim) >= 6 and length(reason) >= 5 and claim.count("(") == claim.count(")")
        if is_idle(text) or re.match(r"\w+ing\b", text) or len(CODE.findall(text)) > 1:
            continue
        if whole and footing(sentence) is Footing.FREE and not standalone.narrates(sentence):
            yield Recall(f"{claim}. Why?", reason, sentence.text, passage, STRONG - 0.3)


def _lists(passage: Passage) -> Iterator[Recall]:
    every = sentences_in(passage.text)
    found = [list(block) for _, block in groupby(every, key=lambda sentence: sentence.block)]
    for at, block in enumerate(found):
        lead = block[-1]
        if lead.kind != "paragraph" or not standalone.is_lead_in(lead) or "?" in lead.text:
            continue
        items = list(takewhile(lambda item: item[0].kind == "item", found[at + 1 :]))
        points = [item[0] for item in items]
        if not 3 <= len(points) <= 7 or any(map(standalone.is_lead_in, points)):
            continue
        if min(length(point.text) for point in points) >= 3 and _stands(lead):
            yield Recall(
                f"({_place(passage)}) “{unstressed(lead.markdown)[0]}” Which points can you name?",
                "\n".join(f"- {point.markdown}" for point in points),
                " ".join(sentence.text for item in items for sentence in item),
                passage,
                GOOD + 0.2 * (length(lead.text) > 3),
            )


def _stands(lead: Sentence) -> bool:
    footing = standalone.footing(lead, in_example=False, is_local=lambda code: False)
    return footing is Footing.FREE


def _gist(passage: Passage, vocabulary: Vocabulary) -> Iterator[Recall]:
    """A heading's opening paragraph is usually its point. Any other prose is a last resort."""
    prose = [s for s in sentences_in(passage.text) if s.kind in ("paragraph", "item")]
    whole = [s for s in prose if not (standalone.is_lead_in(s) or is_idle(s.text))]
    if not (whole := [sentence for sentence in whole if length(sentence.text) >= 6]):
        return
    gist = [sentence for sentence in whole if sentence.block == whole[0].block][:3]
    gist = list(takewhile(lambda s: prose.index(s) - prose.index(gist[0]) == gist.index(s), gist))
    evidence = " ".join(sentence.text for sentence in gist)
    heading = passage.heading
    apt = (
        len(passage.headings) > 1
        and gist[0] == prose[0]
        and length(evidence) >= 18
        and set(vocabulary.key(heading)) & set(vocabulary.key(evidence))
        and all(footing_in(passage, vocabulary)(s) is not Footing.LOST for s in gist)
    )
    text = f"In your own words, what is the main point of “{_place(passage)}”?"
    worth = GOOD - 0.5 if apt else _LEAST_WORTH
    if apt and heading.find("?") == len(heading) - 1:
        text, worth = f"({escape(passage.title.rstrip('?'))}) {escape(heading)}", GOOD + 1
    yield Recall(text, " ".join(sentence.markdown for sentence in gist), evidence, passage, worth)
