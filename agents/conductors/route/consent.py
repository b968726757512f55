"""Why a guessed command must wait for a yes."""

from collections.abc import Mapping
from typing import Any

from organism import ConductorContext

_ARGUMENTS = {
    "forget": "erases notes from the index",
    "drop": "puts the task away",
    "public": "lets published writing quote these notes",
    "web": "sends searches to the web",
}


def reason(ctx: ConductorContext, verb: str, values: Mapping[str, Any]) -> str | None:
    """`values` include those that a composition fixes."""
    if ctx.verbs.get(verb).agent == "publish" and values.get("dry_run"):
        return None
    # `write` uses Hands only to save an article in the workspace, and `code` asks for itself.
    holders = ctx.verbs.holders(verb, "hands") - {"write", "code"}
    # A new thread has no article to deliver, and its later turns are the person's own.
    if holders and (ctx.verbs.get(verb).agent != "journey" or values.get("thread")):
        return "can act outside the workspace"
    return next((why for name, why in _ARGUMENTS.items() if values.get(name)), None)
