"""The kernel's front: consult a faculty, start a conductor, resume a run. Every door uses it."""

import os
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast, get_args

from pydantic import ValidationError

from organism.errors import InputError, RuleError
from organism.kernel import graph, guard, loader
from organism.kernel.body import Body
from organism.kernel.context import FacultyContext
from organism.kernel.contract import Checkpoint, Decision, Door, Opinion, Request
from organism.kernel.failure import as_brain_error
from organism.kernel.model.usage import Usage
from organism.kernel.registry import Agent, Registry
from organism.record import explain
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.kernel.answers import Reply
    from organism.kernel.journal import Journal, Listener
    from organism.kernel.model.exchange import Backend
    from organism.kernel.model.service import Model
    from organism.kernel.verbs import Verbs
    from organism.organs.mind.history import History
    from organism.organs.mind.runs import Run

Op = TypeVar("Op", bound=Opinion)
D = TypeVar("D", bound=Decision)
Mode = Literal["claude", "host", "none"]


class Brain:
    """One workspace, for one thread. `model` overrides `BRAIN_MODEL`."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        registry: Registry | None = None,
        model: str | None = None,
        listener: "Listener" = lambda event: None,
        door: Door = "command",
        backend: "Backend | None" = None,
    ) -> None:
        self.workspace = workspace
        self.registry = registry or Registry.load(workspace)
        self.listener = listener
        self._door = door
        self._backend = backend
        self.organs = Body(workspace, self.registry, readonly=False)
        self.views = Body(workspace, self.registry, readonly=True)
        self._mode = _chosen_mode(model)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.views.close()
        self.organs.close()

    def consult(self, request: Request[Op], journal: "Journal | None" = None) -> Op:
        """Get a faculty's opinion. Outside a run, nothing is stored."""
        faculty = self._agent_for(request, "faculty")
        for violation in graph.agent_violations(self.registry, faculty):
            raise violation
        run = loader.entrypoint(self.registry, faculty).run
        try:
            with guard.read_only(faculty.name):
                opinion = run(request, FacultyContext(self, faculty, journal))
        except (Exception, SystemExit) as error:
            told = as_brain_error(error, faculty)
            raise told from told.__cause__
        if not isinstance(opinion, request.result_type):
            cause = f"{faculty.name} returned {type(opinion).__name__}."
            mend = f"Return a {request.result_type.__name__}, as its contract says."
            raise RuleError(faculty.name, "typed-contract", cause, mend)
        return cast(Op, opinion)

    @cached_property
    def verbs(self) -> "Verbs":
        from organism.kernel.verbs import Verbs

        return Verbs(self.registry)

    @property
    def history(self) -> "History":
        from organism.organs.mind.history import StoredHistory

        return StoredHistory(self.views.mind.store, self.views.mind.thread_store)

    def question(self, run: str) -> Checkpoint | None:
        """The question that an answer to this run goes to, also if a child of it asks."""
        from organism.kernel.journal import Journal

        return Journal(self, self.history.run(run)).open_question()

    def request(self, verb: str, /, **fields: Any) -> Request[Any]:
        """A verb's request, for a caller that knows the verb only by name."""
        try:
            return self.verbs.request_type(verb).model_validate(fields | self.verbs.fixed(verb))
        except ValidationError as error:
            raise InputError(f"{verb}: {explain(error)}", f"See `brain {verb} --help`.") from error

    def start(self, request: Request[D], *, auto: bool = False, by_person: bool = True) -> D:
        """Run a conductor until it ends or parks. A failure is a decision too."""
        run = self._cut_off(request, by_person)
        return cast(D, self.advance(run or self.accept(request, auto=auto, by_person=by_person)))

    def advance(self, run: str) -> Decision:
        """Drive a run that was accepted or cut off. This answers no question."""
        from organism.kernel.runner import Runner

        return Runner(self, run).advance()

    def accept(self, request: Request[Any], *, auto: bool = False, by_person: bool = True) -> str:
        """Store a run without starting it, and return its id."""
        from organism.kernel import soundness

        conductor = self._agent_for(request, "conductor")
        self.validate(conductor.name)
        if not self.workspace.exists:
            self.workspace.create()
        # A view that was opened before its store existed would stay empty.
        self.views.close()
        self.views = Body(self.workspace, self.registry, readonly=True)
        mind = self.organs.mind
        stored = request.model_dump_json(by_alias=True, context={"paths": mind})
        origin = {"door": self._door, "by_person": by_person}
        run = mind.store.create(conductor.name, stored, auto, self._mode or "claude", **origin)
        soundness.record(self.workspace, self.registry)
        return run.id

    def resume(self, run: str | None, reply: "Reply") -> Decision:
        """Go on with a run, or with the latest unfinished one. A child resumes its parents."""
        from organism.kernel.runner import Runner

        record = self._outermost(run)
        self.validate(record.agent)
        return Runner(self, record.id).advance(replace(reply, model=self._mode), revive=True)

    def cancel(self, run: str) -> bool:
        """Stop a run, its children and the parents that wait for it. False if it had finished.

        A run that is going on stops at its next event. It ends `blocked`, and only `resume`
        goes on with it. From another thread, call this on a Brain of that thread's own.
        """
        from organism.kernel import cancelling

        if self.views.mind.store.find(run).status not in ("running", "parked"):
            return False
        return cancelling.request(self.organs.mind.store, self._outermost(run))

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

    def model(self, journal: "Journal | None") -> "Model":
        from organism.kernel.model.service import Model

        return Model(
            self.workspace.settings.model,
            mode=cast(Mode, journal.run.model if journal else self._mode or "claude"),
            calls=journal or _Unkept(),
            emit=journal.emit if journal else lambda kind, data: None,
            unguarded=guard.suspended,
            account=journal.account if journal else None,
            folder=journal.compose_folder if journal else None,
            backend=self._backend,
        )

    def _agent_for(self, request: Request[Any], tier: str) -> Agent:
        agent = loader.owner(self.registry, request)
        if agent.tier != tier:
            mend = "Consult a faculty; start a conductor."
            raise InputError(f"{agent.name} is a {agent.tier}, not a {tier}.", mend)
        return agent

    def validate(self, conductor: str) -> None:
        """Refuse bad settings, or a broken rule within the conductor's reach, before it acts."""
        from organism.kernel import soundness

        agent = self.registry.agent(conductor)
        soundness.require(self.workspace, self.registry, conductor)
        loader.entrypoint(self.registry, agent)
        _ = self.workspace.settings


class _Unkept:
    """Stands in for a run's kept calls when a faculty is consulted on its own."""

    def get(self, key: str) -> str | None:
        return None

    def put(self, key: str, reply: str, usage: Usage) -> None:
        pass


def _chosen_mode(given: str | None) -> str | None:
    mode = (given or os.environ.get("BRAIN_MODEL", "")).strip().lower()
    if mode and mode not in get_args(Mode):
        raise InputError(
            f"BRAIN_MODEL is {mode!r}.",
            f"Use one of: {', '.join(get_args(Mode))}. ANTHROPIC_MODEL names the Claude model.",
        )
    return mode or None
