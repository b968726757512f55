"""The Cards page: review what is due, export the cards, and see each with its note."""

from organism import Form, Link, Panel, Template, ViewContext
from organism.packs.learning.cards import Cards
from organism.packs.learning.sealing import quote
from organism.text.counts import counted

from .panels import HERE, progress_by_topic


def view(ctx: ViewContext) -> Panel:
    store = ctx.mind.open(Cards)
    if not (cards := store.all()):
        start = Link("Start a lesson", "/board/journey")
        how = "Each question in a lesson becomes a card, and comes back when it is due."
        return Panel("No cards yet", [how, start])
    due = store.count_due()
    told = f"{counted(len(cards), 'card')}. {due or 'None'} {'is' if due < 2 else 'are'} due."
    review = [Form("journey", "Review now", {"say": "review"})] * bool(due)
    export = Form("mastery", "Export for Anki", {"anki": True}, save="cards.txt", quiet=True)
    how = "In Anki, choose File, Import and that file. A later export updates the same cards."
    shown, pager = ctx.paged(cards, 20)
    traces = ctx.memory.trace([quote(card.question) for card in shown])
    open_ = [(card, t.source) for card, t in zip(shown, traces, strict=True) if not t.withheld]
    bars = {"progress": progress_by_topic(ctx), "due": 0, "next_card": None}
    return Panel(
        parts=[
            Panel("Review", [told, [*review, export], how]),
            Panel("Progress", [Template(HERE / "progress.html", bars)]),
            Panel("Every card", [Template(HERE / "cards.html", {"cards": open_}), pager]),
        ]
    )
