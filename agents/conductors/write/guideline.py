"""guideline.md: what this one piece is to be, agreed before any research."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from organism import ConductorContext, Passage, Prompt, Record, render
from organism.text.headers import read_headers, read_title, write_headers
from organism.text.markdown import blocks, escape

from . import extract

_PROMPTS = Path(__file__).with_name("prompts")
_WORDS = re.compile(r"\d[\d,. ]{0,7}\d|\d")
_USUAL_WORDS = 550
_ADVICE = """\
<!-- Edit anything. The research follows the topic, the length and the outline. A model reads all
of this file; without one, only those and the title count. -->"""


class Guideline(Record):
    title: str = Field(min_length=1, description="Six words at most")
    audience: str = Field(description="Who reads it, and what they already know")
    purpose: str = Field(description="What they should understand or do afterwards")
    stakes: str = Field(description="What it costs them not to know this")
    tone: str
    words: int = Field(ge=20, le=20_000, description="The length to aim for")
    outline: list[str] = Field(description="The section headings, in order")


def plan(
    ctx: ConductorContext, topic: str, instructions: str, passages: Sequence[Passage]
) -> Guideline:
    if ctx.model.off:
        return Guideline(
            title=topic[:1].upper() + topic[1:],
            audience="someone new to the topic",
            purpose="to gather what the notes say about it",
            stakes="",
            tone="the notes' own",
            words=_USUAL_WORDS,
            outline=extract.outline(topic, passages, _USUAL_WORDS),
        )
    headings = list(dict.fromkeys(" > ".join(p.headings) or p.title for p in passages))[:25]
    prompt = Prompt(
        system=render(_PROMPTS / "guideline.md"),
        user=render(
            _PROMPTS / "guideline-request.md",
            topic=topic,
            instructions=instructions,
            headings=headings,
        ),
        label="guideline",
    )
    return ctx.model.structured(prompt, Guideline)


def write(guideline: Guideline, topic: str, instructions: str) -> str:
    headers = {
        "- Topic": topic,
        "- Audience": guideline.audience,
        "- Purpose": guideline.purpose,
        "- Stakes": guideline.stakes,
        "- Length": f"about {guideline.words} words",
        "- Tone": guideline.tone,
        "- Instructions": instructions,
    }
    points = "".join(f"- {escape(' '.join(point.split()))}\n" for point in guideline.outline)
    return f"{write_headers(guideline.title, headers)}\n## Outline\n\n{points}\n{_ADVICE}\n"


def read(text: str, topic: str) -> tuple[str, Guideline]:
    """The topic and the guideline in a file that a person may have rewritten."""
    headers = read_headers(text)
    topic = headers.get("topic") or topic
    length = _WORDS.search(headers.get("length", ""))
    words = int(re.sub(r"\D", "", length[0])) if length else _USUAL_WORDS
    return topic, Guideline(
        title=headers.get("title") or read_title(text) or topic,
        audience=headers.get("audience", ""),
        purpose=headers.get("purpose", ""),
        stakes=headers.get("stakes", ""),
        tone=headers.get("tone", ""),
        words=words if 20 <= words <= 20_000 else _USUAL_WORDS,
        outline=_outline(text),
    )


def _outline(text: str) -> list[str]:
    points, inside = [], False
    for block in blocks(text):
        if block.kind == "heading" and block.level <= 2:
            inside = block.text.casefold().startswith("outline")
        elif inside and block.kind in ("item", "heading") and block.depth <= 1 and block.text:
            points.append(block.text)
    return points
