"""The close-out that follows from what went where."""

from pathlib import Path

from organism import ConductorContext
from organism.packs.writing.delivery import deliveries


def close_out(ctx: ConductorContext, task: str) -> Path:
    """Complete the task, unless a delivery still waits for review. Returns its folder."""
    if any(each.receipt.state == "review" for each in deliveries.read(ctx.mind, task).values()):
        return ctx.mind.move(task, "active").folder
    for name in ctx.hands.sweep(task):
        ctx.status(f"Removed {name}")
    return ctx.mind.move(task, "complete").folder
