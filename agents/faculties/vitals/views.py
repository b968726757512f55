"""A verdict on the board, with each reason and its mend."""

from pathlib import Path

from organism import Panel, Template, ViewContext

_OF_AN_ARTICLE = {
    "YELLOW": "You will be asked about these before it goes.",
    "RED": "It cannot be published until this is mended.",
}


def outcome(ctx: ViewContext) -> Panel:
    verdict, reasons = ctx.decision["verdict"], ctx.decision["reasons"]
    meaning = _OF_AN_ARTICLE.get(verdict) if ctx.request.get("article") else ""
    meaning = (meaning or "These want a look.") if reasons else "Every check passed."
    values = {"verdict": verdict, "reasons": reasons, "meaning": meaning}
    return Panel(parts=[Template(Path(__file__).with_name("verdict.html"), values)])
