"""The way into a first lesson, what is due, and progress by subtopic."""

from itertools import groupby
from pathlib import Path

from organism import Form, Link, Panel, Template, ViewContext
from organism.packs.learning.cards import Cards
from organism.text.counts import counted


def examples(ctx: ViewContext) -> Panel:
    words = "Use the example notes"
    offer = Form("journey", words, {"say": words})
    return Panel(parts=["The examples cover caching, coffee and tides.", offer])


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
    cards, rows = ctx.mind.open(Cards), ctx.consult("mastery").progress
    values = {
        "progress": [(topic, [*group]) for topic, group in groupby(rows, lambda row: row.topic)],
        "due": cards.count_due(),
        "next_card": next((card for card in cards.all(limit=50) if card.reviews), None),
    }
    return Panel("Progress", [Template(Path(__file__).with_name("progress.html"), values)])
