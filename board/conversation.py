"""A thread as a chat, for whichever conductor holds conversations: its turns and its choices."""

import json
import os
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import Query, Response

from organism.kernel.conversation import TurnDecision
from organism.organs.mind.history import History
from organism.organs.mind.protocol import Thread, Turn

from .home import lacks_key
from .pages import Pages, Visit

_TURNS, _THREADS = 40, 8
_Turns = Annotated[int, Query(ge=1, le=100_000)]


def add(pages: Pages) -> None:
    @pages.get("/board/threads")
    def threads(visit: Visit, q: str = "") -> Response:
        history, words = visit.brain.history, q.casefold().split()
        if not visit.brain.registry.role("conversation"):
            return visit.missing("No pack that is switched on holds conversations.")
        found = [each for each in _begun(history) if not words or _has(history, each, words)]
        shown, pager = visit.panels.context.paged(found, 20)
        listed = [(each, _subject(history, each)) for each in shown]
        return visit.page("threads.html", threads=listed, pager=visit.panels.part(pager), q=q)

    @pages.get("/board/{verb}")
    def new(visit: Visit, verb: str) -> Response:
        return _page(visit, verb, None, _TURNS)

    @pages.get("/board/{verb}/{thread}")
    def known(visit: Visit, verb: str, thread: str, turns: _Turns = _TURNS) -> Response:
        return _page(visit, verb, thread, turns)


def _page(visit: Visit, verb: str, name: str | None, limit: int) -> Response:
    registry, history = visit.brain.registry, visit.brain.history
    if verb != registry.role("conversation"):
        off = registry.off.get(verb)
        return visit.missing(f"The {off.pack} pack is switched off." if off else "No such page.")
    thread = history.thread(name) if name else None
    if name and not thread:
        return visit.missing("There is no thread of that name.")
    exchanges, last, latest = [], TurnDecision(), ""
    for turn in history.turns(thread.id, limit) if thread else []:
        exchanges.append((_spelled_out(turn.said, last), turn.reply))
        latest = turn.run
        last = _decision(history, turn)
    unfinished = _unfinished(history, thread, last) if thread else None
    if exchanges and last.menu and not unfinished:  # Buttons take its place.
        said, reply = exchanges[-1]
        before, _, after = reply.rpartition(last.menu)
        exchanges[-1] = said, before + after
    name = name or os.urandom(5).hex()
    return visit.page(
        "conversation.html",
        agent=registry.agent(verb),
        thread=name,
        exchanges=exchanges,
        earlier=max(thread.turns - len(exchanges), 0) if thread else 0,
        more=limit + 5 * _TURNS,
        last=last,
        unfinished=unfinished,
        files=history.events(latest, kind="artifact") if latest else [],
        threads=[(each, _subject(history, each)) for each in islice(_begun(history), _THREADS)],
        panels=visit.panels.on("conversation", thread=name),
        keyless=lacks_key(visit.brain),
    )


def _begun(history: History) -> Iterator[Thread]:
    """The latest first, without those that were only opened."""
    for thread in history.threads(-1):
        if thread.turns > 1 or thread.pending or any(t.said for t in history.turns(thread.id, 1)):
            yield thread


def _has(history: History, thread: Thread, words: list[str]) -> bool:
    said = (f"{turn.said or ''} {turn.reply}" for turn in history.turns(thread.id, -1))
    text = " ".join([thread.id, *said]).casefold()
    return all(word in text for word in words)


def _decision(history: History, turn: Turn) -> TurnDecision:
    stored = json.loads(history.run(turn.run).decision or "{}") if turn.run else {}
    shown = ("choices", "menu", "shortcuts", "subject", "task")
    return TurnDecision.model_validate({key: stored[key] for key in shown if key in stored})


def _subject(history: History, thread: Thread) -> str:
    last = history.turns(thread.id, 1)
    return _decision(history, last[0]).subject or last[0].said or "" if last else ""


def _spelled_out(said: str | None, before: TurnDecision) -> str | None:
    picked = (each for each in before.choices if each.say.upper() == (said or "").strip().upper())
    return next((f"{each.say} · {each.label}" for each in picked), said)


def _unfinished(history: History, thread: Thread, last: TurnDecision) -> dict[str, Any] | None:
    if not thread.run:
        return None
    run = history.run(thread.run)
    decision = json.loads(run.decision or "{}")
    question = (decision.get("checkpoint") or {}).get("question")
    return {
        "run": run.id,
        "status": history.summary(run).status,
        "said": _spelled_out(thread.pending, last),
        "why": question or decision.get("error") or decision.get("message") or "",
    }
