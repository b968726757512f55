"""The way into a first lesson, what is due, and progress by subtopic."""

from itertools import groupby
from pathlib import Path
from typing import Any

from organism import Form, Link, Panel, Template, ViewContext
from organism.packs.learning.cards import Cards
from organism.text.counts import counted

HERE = Path(__file__).parent


def examples(ctx: ViewContext) -> Panel:
    words = "Use the example notes"
    offer = Form("journey", words, {"say": words}, quiet=True)
    return Panel(parts=["Or try the examples, which cover caching, coffee and tides.", offer])


def learning(ctx: ViewContext) -> Panel | None:
    if not (subjects := ctx.subjects()):
        return None
    due = ctx.mind.open(Cards).count_due()
    topics = counted(len(ctx.memory.topics()), "topic")
    waiting = counted(due, "card") if due else "Nothing is"
    parts: list[str | Link] = [
        f"{topics} in your notes. {waiting} due for review.",
        Link("Open the journey", "/board/journey"),
    ]
    return Panel("Learning", parts, prompts=[f"teach me {subjects[-1]}"])


def progress(ctx: ViewContext) -> Panel:
    cards = ctx.mind.open(Cards)
    values = {
        "progress": progress_by_topic(ctx),
        "due": cards.count_due(),
        "next_card": next((card for card in cards.all(limit=50) if card.reviews), None),
    }
    return Panel("Progress", [Template(HERE / "progress.html", values)])


def progress_by_topic(ctx: ViewContext) -> list[tuple[str, list[Any]]]:
    rows = ctx.consult("mastery").progress
    return [(topic, [*group]) for topic, group in groupby(rows, lambda row: row.topic)]
