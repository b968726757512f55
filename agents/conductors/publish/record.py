"""What went where, kept in the task's folder, and the close-out that follows from it."""

from datetime import datetime
from pathlib import Path

from pydantic import RootModel, ValidationError

from organism import ConductorContext, InputError, Order, Record
from organism.packs.writing.delivery.protocol import Receipt

FILE = "deliveries.json"


class Delivery(Record):
    receipt: Receipt
    slug: str
    date: datetime
    """Of the article's first delivery."""
    order: Order


def read(ctx: ConductorContext, task: str) -> dict[str, Delivery]:
    """The latest delivery to each target, by the target's name."""
    try:
        text = ctx.mind.read(task, FILE) or "{}"
        return RootModel[dict[str, Delivery]].model_validate_json(text).root
    except ValidationError as error:
        mend = "Restore it, or delete it: a post that is then found at a target is asked about."
        raise InputError(f"{FILE} of the task {task} cannot be read.", mend) from error


def write(ctx: ConductorContext, task: str, delivery: Delivery) -> None:
    deliveries = RootModel[dict[str, Delivery]](read(ctx, task) | {delivery.order.target: delivery})
    ctx.mind.write(task, FILE, deliveries.model_dump_json(indent=2) + "\n", keep=False)


def close_out(ctx: ConductorContext, task: str) -> Path:
    """Complete the task, unless a delivery still waits for review. Returns its folder."""
    if any(each.receipt.state == "review" for each in read(ctx, task).values()):
        return ctx.mind.move(task, "active").folder
    for name in ctx.hands.sweep(task):
        ctx.status(f"Removed {name}")
    return ctx.mind.move(task, "complete").folder
