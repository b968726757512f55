"""An answer by the model, in which code finds each sentence's evidence in its passage."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from pydantic import Field

from organism import FacultyContext, ModelError, Passage, Prompt, Record, render
from organism.text.markdown import plain
from organism.text.note import parse
from organism.text.quotes import stands_in
from organism.text.sentences import sentences

from .formatting import AnswerPart

_PROMPTS = Path(__file__).with_name("prompts")
_ROOM_FOR_THE_SHAPE = 1200


class Claim(Record):
    passage: int = Field(description="The number of the passage that supports the sentence")
    evidence: str = Field(min_length=8, description="The supporting words, copied exactly")
    sentence: str = Field(min_length=1, description="One sentence of the answer, with no mark")


class Answer(Record):
    claims: list[Claim] = Field(max_length=8, description="Empty if the passages do not answer")


def composed(ctx: FacultyContext, question: str, passages: Sequence[Passage]) -> list[AnswerPart]:
    today = f"{date.today():%A %Y-%m-%d}"

    def asking(given: Sequence[Passage]) -> Prompt:
        user = render(_PROMPTS / "question.md", question=question, passages=given, today=today)
        return Prompt(
            system=render(_PROMPTS / "answer.md"), user=user, label="answer", effort="medium"
        )

    while passages and ctx.model.room(asking(passages)) < _ROOM_FOR_THE_SHAPE:
        passages = passages[:-1]
    if not passages:
        raise ModelError("no passage fits in its window")

    def check(answer: Answer) -> None:
        for claim in answer.claims:
            if not 1 <= claim.passage <= len(passages):
                raise ValueError(f"There is no passage {claim.passage}.")
            if not _shows(claim, passages[claim.passage - 1].for_prompt()):
                raise ValueError(f"Passage {claim.passage} does not say: {claim.evidence}")
            known = _figures(f"{passages[claim.passage - 1].for_prompt()} {question}")
            if invented := sorted(_figures(claim.sentence) - known):
                raise ValueError(
                    f"Passage {claim.passage} has no figure {invented[0]}. Give figures only as "
                    "the passage writes them."
                )

    answer = ctx.model.structured(asking(passages), Answer, check=check)
    said = []
    for claim in answer.claims:
        passage = passages[claim.passage - 1]
        caveat = _caveat(claim, passage)
        said += [
            AnswerPart(each.text + caveat, passage, True) for each in sentences(claim.sentence)
        ]
    return said


def _figures(text: str) -> set[str]:
    """Its numbers in digits, the same whether written 1,900 or 1900, and 2.5 or 2,5."""
    ungrouped = re.sub(r"(?<=\d)[,.\u00a0\u202f](?=\d{3}(?!\d))", "", text)
    found = re.findall(r"\d+(?:[.,]\d+)?", ungrouped)
    return {each.replace(",", ".").lstrip("0") or "0" for each in found}


def _shows(claim: Claim, text: str) -> bool:
    return any(
        words and stands_in(words, text) for words in (claim.evidence, plain(claim.evidence))
    )


def _caveat(claim: Claim, passage: Passage) -> str:
    """Whatever the model wrote, a task, a quotation or an outdated note is not given as fact."""
    nodes = [
        node
        for node in parse(passage.text).nodes
        if node.text and (_shows(claim, node.text) or node.text in claim.evidence)
    ]
    kinds = ["a note marked outdated"] * passage.outdated
    if nodes and not any(node.asserted for node in nodes):
        first = nodes[0]
        aside = "an aside" if first.kind == "aside" else "a task that is not done"
        kinds.append("a quotation" if first.quoted else aside)
    elif any(parent.startswith(("[ ] ", "[-] ")) for parent in passage.parents):
        kinds.append("a task that is not done")
    return f" (From {' in '.join(reversed(kinds))}.)" if kinds else ""
