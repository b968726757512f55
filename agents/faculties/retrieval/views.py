"""The Search page, and a search's passages as links to their notes."""

from pathlib import Path
from typing import Any

from organism import BrainError, Form, Input, Link, Panel, Template, ViewContext

_HERE = Path(__file__).parent
_FILTERS = ("topic", "tag", "since", "until", "links_to", "tasks")
_MOST, _ON_A_PAGE, _NEAREST = 100, 10, 3


def search(ctx: ViewContext) -> Panel:
    if not (topics := ctx.memory.topics()):
        add = Link("Add a folder of notes", "/board/views/notes")
        return Panel("Nothing to search yet", ["No notes have been read.", add])
    given = {name: ctx.query.get(name, "").strip() for name in ("query", *_FILTERS)}
    fields: dict[str, Any] = {name: value for name, value in given.items() if value}
    if "tag" in fields:
        fields["tag"] = given["tag"].replace(",", " ").split()
    values = {"given": given, "topics": topics, "filtered": fields.keys() & _FILTERS, "error": ""}
    parts: list[Any] = []
    try:
        if fields.keys() - {"topic"}:
            parts = _hits(ctx, ctx.consult("retrieval", k=_MOST, **fields).model_dump(mode="json"))
        elif fields:
            parts = [_subtopics(ctx, given["topic"])]
    except BrainError as error:
        values["error"] = str(error)
    finding = Panel("Find passages", [Template(_HERE / "search.html", values), *parts])
    question = Input("question", "Your question", "Each sentence of the answer names its note.")
    asking = Panel("Ask your notes", [Form("ask", "Ask", ask=[question])])
    return Panel(parts=[finding, asking])


def outcome(ctx: ViewContext) -> Panel | None:
    opinion = ctx.decision
    if note := opinion.get("note"):
        return Panel(parts=[Link(f"Open “{note['title']}”", ctx.note(note["source"]))])
    if menu := opinion.get("topics") or opinion.get("subtopics"):
        field = "topic" if opinion.get("topics") else "query"
        return Panel(parts=[Template(_HERE / "menu.html", {"menu": menu, "field": field})])
    return Panel(parts=_hits(ctx, opinion, _MOST)) if opinion.get("passages") else None


def _hits(ctx: ViewContext, opinion: Any, size: int = _ON_A_PAGE) -> list[Any]:
    passages = opinion["passages"] if opinion["found"] else opinion["passages"][:_NEAREST]
    shown, pager = ctx.paged(passages, size)
    values = {"passages": ctx.hide(shown), "found": opinion["found"], "notice": opinion["notice"]}
    return [Template(_HERE / "hits.html", values), pager]


def _subtopics(ctx: ViewContext, topic: str) -> Template:
    values = {"menu": ctx.memory.subtopics(topic), "field": "query"}
    return Template(_HERE / "menu.html", values)
