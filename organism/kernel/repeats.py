"""Tell whether a request is one with which a run is already waiting."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from organism.kernel.contract import Request

if TYPE_CHECKING:
    from organism.organs.mind.organ import MindOrgan
    from organism.organs.mind.runs import Run


class Terms(NamedTuple):
    auto: bool
    model: str
    by_person: bool
    remote: bool


class _Named(list[Path]):
    def refer(self, path: Path) -> str:
        self.append(path)
        return ""


def waiting(
    mind: "MindOrgan", agent: str, request: Request[Any], stored: str, terms: Terms
) -> Iterator["Run"]:
    for run in mind.store.waiting(agent, stored):
        if (
            terms == _terms(run)
            and _is_waiting(run)
            and request._joins(handed_off=bool(run.child))
            and not _edited(request, datetime.fromisoformat(run.updated))
        ):
            yield run


def parked_first(mind: "MindOrgan", run: "Run", request: Request[Any]) -> "Run | None":
    """The run that this one's request would have joined, had it come a moment later."""
    if not request._joins(handed_off=bool(run.child)):
        return None
    others = waiting(mind, run.agent, request, run.request, _terms(run))
    return next((each for each in others if each.id != run.id and _parked_at(each)), None)


def _terms(run: "Run") -> Terms:
    return Terms(run.auto, run.model, run.by_person, run.door == "http")


def _parked_at(run: "Run") -> dict[str, Any]:
    return json.loads(run.decision or "{}").get("checkpoint") or {}


def _is_waiting(run: "Run") -> bool:
    """One that is running may be looking again, or just passing a checkpoint under --auto."""
    if run.status == "parked":
        return True
    asked = json.loads(run.checkpoint or "{}")
    return bool(asked.get("policy") == "change" or asked.get("id") == _parked_at(run).get("id"))


def _edited(request: Request[Any], since: datetime) -> bool:
    """The same words about a file that has changed ask for other work."""
    request.model_dump_json(context={"paths": (named := _Named())})
    for path in named:
        with suppress(OSError):
            if path.is_file() and path.stat().st_mtime > since.timestamp():
                return True
    return False
