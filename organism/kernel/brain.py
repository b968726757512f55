"""The kernel's front: consult a faculty, start a conductor, resume a run. Every door uses it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from organism.errors import BrainError
from organism.kernel import loader
from organism.kernel.consulting import Consulter
from organism.kernel.contract import Decision, Request
from organism.kernel.organs import Organs
from organism.kernel.services import Mode as Mode

if TYPE_CHECKING:
    from organism.kernel.answers import Reply
    from organism.organs.mind.runs import Run

D = TypeVar("D", bound=Decision)


class Brain(Consulter):
    """One workspace, for one thread. `model` overrides `BRAIN_MODEL`."""

    def start(self, request: Request[D], *, auto: bool = False, by_person: bool = True) -> D:
        """Run a conductor until it ends or parks. A failure is a decision too."""
        return cast(D, self.advance_or_join(self.run_for(request, auto=auto, by_person=by_person)))

    def run_for(self, request: Request[Any], *, auto: bool = False, by_person: bool = True) -> str:
        """The run to advance: one that was cut off with this request, or else as `accept`."""
        run = self._cut_off(request, by_person)
        return run or self.accept(request, auto=auto, by_person=by_person)

    def decision(self, run: str) -> Decision:
        """How a run that has stopped stands."""
        from organism.kernel.journal import Journal

        found = self.history.run(run)
        if found.status == "running":
            raise BrainError(f"Run {found.id} was cut off.", "Resume it.")
        return Journal(self, found).decision()

    def advance(self, run: str) -> Decision:
        """Drive a run that was accepted or cut off. This answers no question."""
        from organism.kernel.runner import Runner

        return Runner(self, run).advance()

    def advance_or_join(self, run: str) -> Decision:
        """As `advance`, for a caller who has not been told the run's id.

        Equal requests that overlap each begin a run, since nobody knows yet that it will ask
        anything. The first to park stays, and the others give way to it.
        """
        from organism.kernel import repeats
        from organism.kernel.journal import Journal
        from organism.kernel.runner import Runner

        mind, first = self.organs.mind, None
        is_new = not (begun := mind.store.get(run)).steps and not begun.pause

        def is_spare() -> bool:
            nonlocal first
            if is_new and self.recorded_reads is None:
                now = mind.store.get(run)
                kind = loader.request_type(self.registry, self.registry.agent(now.agent))
                first = repeats.parked_first(mind, now, Journal(self, now).load(kind, now.request))
            return first is not None

        decision = Runner(self, run, is_spare).advance()
        return self.advance(self._join(first)) if first else decision

    def accept(
        self,
        request: Request[Any],
        *,
        auto: bool = False,
        by_person: bool = True,
        tier: str = "conductor",
    ) -> str:
        """Store a run without starting it, and return its id, or that of one which waits for it."""
        from organism.kernel import graph_cache, repeats

        conductor = self._agent_for(request, tier)
        self.validate(conductor.name)
        request._check(self.views.mind)
        if not self.workspace.exists:
            self.workspace.create()
        # A view that was opened before its store existed would stay empty.
        self.views.close()
        self.views = Organs(self.workspace, self.registry, readonly=True)
        mind = self.organs.mind
        kind = loader.request_type(self.registry, conductor)
        given = loader.recast(self.registry, conductor.name, request, kind)
        stored = given.model_dump_json(by_alias=True, context={"paths": mind})
        terms = repeats.Terms(auto, self.mode, by_person, remote=self._door == "http")
        # A replay's recorded answers must never reach a run that waits for a person.
        if self.recorded_reads is None:
            for waiting in repeats.waiting(mind, conductor.name, request, stored, terms):
                return self._join(waiting)
        mind.prune_when_due()
        origin = {"door": self._door, "by_person": by_person}
        run = mind.store.create(conductor.name, stored, auto, self._mode or "claude", **origin)
        graph_cache.record(self.workspace, self.registry)
        return run.id

    def resume(self, run: str | None, reply: "Reply") -> Decision:
        """Go on with a run, or with the latest unfinished one. A child resumes its parents."""
        from organism.kernel.runner import Runner

        record = self._outermost(run)
        self.validate(record.agent)
        return Runner(self, record.id).advance(replace(reply, model=self._mode), revive=True)

    def cancel(self, run: str) -> bool:
        """Stop a run, its children and the parents that wait for it. False if it had finished.

        A run that is going on stops at its next event or wait. It ends `blocked`, and only `resume`
        goes on with it. From another thread, call this on a Brain of that thread's own.
        """
        from organism.kernel import cancelling

        if self.views.mind.store.find(run).status not in ("running", "parked"):
            return False
        return cancelling.request(self.organs.mind.store, self._outermost(run))

    def _join(self, waiting: "Run") -> str:
        told = f"Run {waiting.id} is already waiting with this. To start afresh, cancel it: "
        told += f"brain cancel {waiting.id}"
        log = self.organs.mind.store.log
        self.listener(log.append(waiting.id, waiting.stage, "status", {"message": told}))
        return waiting.id

    def _cut_off(self, request: Request[Any], by_person: bool) -> str | None:
        """The run that this request repeats, if it can go on under the terms of a new one."""
        if not (run := request._repeats(self.views.mind)):
            return None
        store = self.views.mind.store
        found = store.get(run)
        if found.status not in ("running", "failed") or store.is_held(run) or store.cancelled(run):
            return None
        self.validate(found.agent)
        terms = (self._door, by_person, self._mode or "claude")
        return run if (found.door, found.by_person, found.model) == terms else None

    def _outermost(self, run: str | None) -> "Run":
        """The run, or the farthest parent that waits for it."""
        # Looked up through the view, so that a mistaken id creates no store.
        stored = self.views.mind.store
        record = stored.find(run) if run else stored.latest_unfinished()
        while record.parent:
            parent = stored.get(record.parent)
            if not (stored.awaits(parent, record) or stored.cut_off_together(parent, record)):
                break
            record = parent
        return record
