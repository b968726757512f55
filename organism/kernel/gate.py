"""The one way to a clearance: a verdict that the kernel asks for, and a person for a YELLOW."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from organism import _released
from organism.errors import BrainError
from organism.kernel.contract import Answer, Checkpoint, Opinion, Request
from organism.kernel.journal import Journal
from organism.kernel.model.usage import Usage
from organism.kernel.services import Services
from organism.order import Cargo, Order
from organism.organs.hands.clearance import Clearance, issue
from organism.organs.heart.protocol import Colour, Health, Reason


@dataclass(frozen=True)
class Gate:
    verdict: Colour
    reasons: list[Reason]
    clearance: Clearance | None = None
    """On GREEN, and on a YELLOW that a person has accepted. It ends with the stage."""
    question: Checkpoint | None = None
    """On any other YELLOW. `Ask` it, and call `ctx.gate` again in the stage that follows."""

    def show(self) -> str:
        lines = [f"{r.level} {r.check}: {r.message}\n  {r.mend}" for r in self.reasons]
        return "\n".join(lines) or "GREEN: every check passed."


def examine(
    order: Order,
    detail: str,
    brain: Services,
    journal: Journal,
    consult: Callable[[Request[Any]], Opinion],
) -> Gate:
    cargo = Cargo.load(order.model_copy(deep=True), brain.workspace)
    opinion = consult(
        brain.request(brain.registry.role("gate") or "", article=order.article, order=order)
    )
    health = Health.model_validate(opinion.model_dump())
    if Cargo.load(order, brain.workspace).digest != cargo.digest:
        raise BrainError("It was edited while it was being checked.", "Resume to check it again.")
    gate = Gate(health.verdict, health.reasons)
    if health.verdict == "RED":
        return gate
    if health.verdict == "YELLOW":
        # A yes holds for this content and these reasons, and for no others.
        seal = sha256(f"{cargo.digest}\0{gate.show()}".encode(errors="replace")).hexdigest()[:12]
        ask = f"Go on despite this (verdict {seal})?"
        if not _accepted(journal, seal, ask):
            text = "\n".join(filter(None, [gate.show(), detail, ask]))
            question = Checkpoint(
                name="yellow", policy="yellow", seal=seal, question=text, file=order.article
            )
            return Gate(health.verdict, health.reasons, question=question)
    stage = journal.run.steps
    clearance = issue(cargo, lambda: (journal.run.status, journal.run.steps) == ("running", stage))
    return Gate(health.verdict, health.reasons, clearance=clearance)


def _accepted(journal: Journal, seal: str, ask: str) -> bool:
    run, key = journal.run, sha256(ask.encode()).hexdigest()
    if journal.get(key):
        return True
    if run.checkpoint and run.answer:
        asked = journal.load(Checkpoint, run.checkpoint)
        said_yes = Answer.model_validate_json(run.answer).yes
        if said_yes and asked.name == "yellow" and (asked.seal or _released.seal(asked)) == seal:
            journal.put(key, "accepted", Usage())
            return True
    if run.by_person and json.loads(run.request).get("accept_yellow") is True:
        journal.put(key, "accepted", Usage())
        answer = {"answer": "yes", "by": "--accept-yellow"}
        journal.emit("checkpoint", {"name": "yellow", "question": ask, **answer})
        return True
    return False
