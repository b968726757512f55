"""How a run ended or a faculty answered: by a view that speaks for the verb, else in its words."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel

from organism.errors import BrainError
from organism.kernel.contract import Opinion, Request
from organism.organs.mind.protocol import Task
from organism.organs.mind.runs import Run

from .pages import Visit

Told = tuple[str, dict[str, Any], dict[str, Any]]
"""An agent, its request and its result."""


def of_an_opinion(visit: Visit, faculty: str, request: Request[Any], found: Opinion) -> str:
    paths = {"paths": visit.brain.views.mind}
    asked, result = (
        each.model_dump(mode="json", by_alias=True, context=paths) for each in (request, found)
    )
    visit.wording.speak_for([faculty])
    drawn = _drawn(visit, (faculty, asked, result), None, found.show())
    return drawn or _as_told(visit, found.show())


def of_a_run(visit: Visit, family: Sequence[Run], task: Task | None) -> Markup | None:
    """`family` is the run, and then those that it handed off to."""
    message = json.loads(family[0].decision or "{}").get("message", "")
    drawn = (_drawn(visit, told, task, message) for told in _tellers(visit, family))
    return next(filter(None, drawn), None)


def _tellers(visit: Visit, family: Sequence[Run]) -> Iterator[Told]:
    """The run, and then its one hand-off, whose outcome it only passes on."""
    run, verbs = family[0], visit.brain.verbs
    decision = json.loads(run.decision or "{}")
    yield run.agent, json.loads(run.request), decision
    children = [each for each in family if each.parent == run.id]
    if len(children) == 1 and children[0].status == run.status:
        yield from _tellers(visit, family[family.index(children[0]) :])
    elif run.agent == visit.brain.registry.role("router") and run.status == "done":
        with suppress(BrainError):
            verb = verbs.get(decision.get("verb") or "")
            if verb.tier == "faculty" and not json.loads(run.request).get("dry_run"):
                yield verb.agent, verbs.values(verb.name, decision["args"]), decision


def _drawn(visit: Visit, told: Told, task: Task | None, message: str) -> Markup | None:
    agent, request, decision = visit.scrub.data(told)
    for view in visit.panels.views("outcome"):
        if agent in view.options["verbs"]:
            with suppress(BrainError):  # What an earlier release stored lacks today's fields.
                kind = visit.brain.verbs.request_type(agent)
                request, decision = _blank(kind) | request, _blank(kind.result_type) | decision
            if drawn := visit.panels.draw(view, request=request, decision=decision, task=task):
                return drawn.html + (_as_told(visit, message) if drawn.failed else "")
    return None


def _blank(kind: type[BaseModel]) -> dict[str, Any]:
    return kind.model_construct().model_dump(mode="json", by_alias=True, warnings=False)


def _as_told(visit: Visit, text: str) -> Markup:
    return Markup(visit.fragment("told.html", text=visit.scrub.text(text)))
