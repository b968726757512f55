"""Open questions made by rule: the reason for a claim, the points of a list, a section's gist."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from organism import Passage
from organism.text import standalone
from organism.text.markdown import escape
from organism.text.quotes import stands_in
from organism.text.sentences import Sentence
from organism.text.standalone import Footing

from .facts import GOOD, NO_QUESTION, STRONG, footing_in, length, sentences_in
from .idle import is_idle, is_plan, is_step, lists_errands
from .terms import CODE, masked, unstressed
from .vocabulary import Vocabulary

_BECAUSE = re.compile(
    r"(?<!not)(?<! is)(?<!only)(?<!that)(?<!that,)"
    r"(?:,? (?:because(?! of)|porque|parce que|weil)|, since) "
)
_NO_CLAIM = re.compile(r"^\w+(?: \w+)?: |\b(?:that['’]s|Once|After)\b")
# A claim that only introduces its subject, or holds only for some readers.
_NO_THESIS = re.compile(r"^(?:If|Like|When)\b|\b(?:another|one) of\b|\bis for\b")
_TURNS = re.compile(r"(?:However|But|Yet|Still|Alternatively|Nevertheless|On the other)\b")
_A_CASE = re.compile(r"^The .* is an example of")
_NAMES_A_SET = re.compile(
    r"(?i)(?:[\w-]+ )?(?:(?:non-)?goals|principles|benefits|(?:dis)?advantages|drawbacks|pros|cons"
    r"|limitations|risks|causes|symptoms|practices|rules|responsibilities|trade-?offs)"
)
_LEAST_WORTH = 0.05


@dataclass(frozen=True)
class Recall:
    text: str
    answer: str
    evidence: str
    passage: Passage
    worth: float


def recalls(passage: Passage, vocabulary: Vocabulary, *, opens: bool) -> list[Recall]:
    """The best first. A heading speaks only for the passage that `opens` its section."""
    found = [
        *_reasons(passage, vocabulary),
        *_lists(passage),
        *(_headed_list(passage) if opens else ()),
        *_claims(passage, vocabulary),
        *_gist(passage, opens),
    ]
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
        whole = length(claim) >= 8 and length(reason) >= 5 and claim.count("(") == claim.count(")")
        if is_idle(text) or re.match(r"\w+ing\b", text) or len(CODE.findall(text)) > 1:
            continue
        if _A_CASE.match(claim):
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
        if lists_errands(passage) or is_idle(lead.text) or is_step(lead.text):
            continue
        if 2 * sum(is_step(point.text) for point in points) >= len(points):
            continue
        if (
            min(length(point.text) for point in points) >= 3
            and length(lead.text) > 2
            and _stands(lead)
        ):
            opening = f"({_place(passage)}) “{unstressed(lead.markdown)[0]}”"
            yield _points(opening, points, (s for item in items for s in item), passage)


def _headed_list(passage: Passage) -> Iterator[Recall]:
    """A heading such as "Risks" introduces its list as well as a sentence would."""
    items = list(takewhile(lambda sentence: sentence.kind == "item", sentences_in(passage.text)))
    points = [next(same) for _, same in groupby(items, key=lambda sentence: sentence.block)]
    whole = all(length(point.text) >= 3 and not standalone.is_lead_in(point) for point in points)
    if _NAMES_A_SET.fullmatch(passage.heading) and 3 <= len(points) <= 7 and whole:
        yield _points(f"({_place(passage)})", points, items, passage)


def _points(
    lead: str, points: Sequence[Sentence], said: Iterable[Sentence], passage: Passage
) -> Recall:
    answer = "\n".join(f"- {point.markdown}" for point in points)
    evidence = " ".join(sentence.text for sentence in said)
    return Recall(f"{lead} Which points can you name?", answer, evidence, passage, GOOD)


def _stands(lead: Sentence) -> bool:
    footing = standalone.footing(lead, in_example=False, is_local=lambda code: False)
    return footing is Footing.FREE


def _claims(passage: Passage, vocabulary: Vocabulary) -> Iterator[Recall]:
    """A paragraph that opens on a claim and then makes it good."""
    footing = footing_in(passage, vocabulary)
    for _, block in groupby(sentences_in(passage.text), key=lambda sentence: sentence.block):
        claim, *rest = block
        rest = list(takewhile(lambda s: footing(s) is not Footing.LOST, rest[:3]))
        rest = list(takewhile(standalone.is_finished, rest))
        support = " ".join(sentence.text for sentence in rest)
        if not 5 <= length(claim.text) <= 30 or length(support) < 15 or "?" in claim.text:
            continue
        if _NO_CLAIM.search(claim.text) or is_idle(f"{claim.text} {support}"):
            continue
        if is_step(claim.text) or _NO_THESIS.search(claim.text) or _TURNS.match(support):
            continue
        # What follows must take the claim up, and not just stand beside it.
        shared = set(vocabulary.key(claim.text)) & set(vocabulary.key(support))
        parallel = claim.text.split()[:2] == support.split()[:2]
        if footing(claim) is Footing.FREE and len(shared) > 1 and not parallel:
            yield Recall(
                f"“{unstressed(claim.markdown)[0]}” How do your notes explain or develop this?",
                " ".join(sentence.markdown for sentence in rest),
                f"{claim.text} {support}",
                passage,
                GOOD - 0.4,
            )


def _gist(passage: Passage, opens: bool) -> Iterator[Recall]:
    """A heading that asks something is a question ready made. Any other is a last resort."""
    prose = [s for s in sentences_in(passage.text) if s.kind in ("paragraph", "item")]
    asks = opens and passage.heading.endswith("?") and passage.heading.count("?") == 1
    whole = [s for s in prose if length(s.text) >= 6 and not standalone.is_lead_in(s)]
    if asks and prose and length(prose[0].text) >= 20:  # It answers, even if a listing follows.
        whole.insert(0, prose[0])
    whole = [s for s in whole if not s.text.endswith("?")]
    if not (opening := next((s for s in whole if not is_idle(s.text)), None)):
        return
    gist = [s for s in prose[prose.index(opening) :][:2] if s.block == opening.block]
    text, worth = f"In your own words, what is the main point of “{_place(passage)}”?", _LEAST_WORTH
    if asks and opening == prose[0] and len(passage.headings) > 1:
        text, worth = f"({escape(passage.title.rstrip('?'))}) {escape(passage.heading)}", GOOD
        gist = prose[:5]
    elif not opens or is_step(opening.text) or is_plan(opening.text) or not _stands(opening):
        worth = NO_QUESTION
    evidence = " ".join(sentence.text for sentence in gist)
    if not stands_in(evidence, passage.text):  # A listing or a table comes between them.
        evidence = opening.text
    answer = " ".join(s.markdown + "." * s.text[-1].isalnum() for s in gist)
    yield Recall(text, answer, evidence, passage, worth)
