"""On the board, a request that no verb takes leads to the agents, in place of a list of them."""

from organism import Link, Panel, ViewContext


def outcome(ctx: ViewContext) -> Panel | None:
    told = ctx.decision
    if told["verb"] or not told["message"].startswith("No verb does that. These"):
        return None
    ways = [Link("Say it another way", "/board"), Link("See what the agents do", "/board/agents")]
    return Panel(parts=["Nothing here does that, so nothing was started.", ways])
