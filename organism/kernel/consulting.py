"""Consult a faculty, and the `ctx` that it receives: what it may reach, checked on each use."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from importlib import import_module
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar, cast

from pydantic import BaseModel

from organism.errors import BrainError, RuleError
from organism.kernel import graph, guard, interrupt, loader, spans
from organism.kernel.contract import Opinion, Request
from organism.kernel.entries import Agent
from organism.kernel.excerpts import excerpt
from organism.kernel.failure import as_brain_error
from organism.kernel.model.usage import Usage
from organism.kernel.organs import View
from organism.kernel.services import Mode, Services
from organism.text.analysis import language

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from organism.entailment import Entailment
    from organism.kernel.hosted import Trial
    from organism.kernel.journal import Journal
    from organism.kernel.model.exchange import KeptCalls
    from organism.kernel.model.service import Model
    from organism.kernel.verbs import Verbs
    from organism.organs.heart.protocol import Heart
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView
    from organism.organs.senses.protocol import Senses
    from organism.settings import Settings

Op = TypeVar("Op", bound=Opinion)
S = TypeVar("S", bound=BaseModel)


class Consulter(Services):
    trial: "Trial | None" = None

    def consult(self, request: Request[Op], journal: "Journal | None" = None) -> Op:
        """Get a faculty's opinion. Outside a run, nothing is stored."""
        faculty = self._agent_for(request, "faculty")
        for violation in graph.agent_violations(self.registry, faculty):
            raise violation
        context, began = FacultyContext(self, faculty, journal), perf_counter()
        paths = journal.paths if journal else None

        def asked() -> dict[str, Any]:
            # What the gate refuses, such as a credential, must not be shown here instead.
            hidden = {"order": {"text", "payload"}} if faculty.role == "gate" else None
            return excerpt(request, paths, exclude_defaults=True, exclude=hidden)

        def log(journal: "Journal", **outcome: Any) -> None:
            cost = {"seconds": round(perf_counter() - began, 4), "usage": context._calls.spent}
            journal.emit(
                "consult", {"faculty": faculty.name, "request": asked(), **cost, **outcome}
            )

        with spans.of_agent(faculty.name, "faculty") as span:
            span.content("organism.request", asked)
            try:
                opinion = self._opinion(faculty, request, context)
            except BrainError as error:
                if journal:
                    log(journal, favourable=False, error=str(error))
                raise
            favourable = opinion.favourable()
            span.set({"organism.favourable": favourable})
            span.content("organism.opinion", lambda: excerpt(opinion, paths))
        if journal:
            log(journal, favourable=favourable, opinion=excerpt(opinion, paths))
        return opinion

    def _opinion(self, faculty: Agent, request: Request[Op], context: "FacultyContext") -> Op:
        run = loader.entrypoint(self.registry, faculty).run
        given: BaseModel = request
        if faculty.name in self.registry.replaced:
            kind = loader.request_type(self.registry, faculty)
            given = loader.recast(self.registry, faculty.name, request, kind)
        try:
            with guard.read_only(faculty.name):
                opinion = loader.called(run, given, context)
        except (Exception, SystemExit) as error:
            told = as_brain_error(error, faculty)
            raise told from told.__cause__
        if isinstance(opinion, Opinion):
            opinion = loader.recast(self.registry, faculty.name, opinion, request.result_type)
        if not isinstance(opinion, request.result_type):
            cause = f"{faculty.name} returned {type(opinion).__name__}."
            mend = f"Return a {request.result_type.__name__}, as its contract says."
            raise RuleError(faculty.name, "typed-contract", cause, mend)
        return cast(Op, opinion)

    def model(self, journal: "Journal | None", calls: "KeptCalls | None" = None) -> "Model":
        from organism.kernel.model.service import Model

        if journal and getattr(self._backend, "in_order", False):
            journal.await_turn()
        return Model(
            self.workspace.settings.model,
            mode=cast(Mode, journal.run.model if journal else self._mode or "claude"),
            calls=calls or _Counted(journal, self.paid),
            emit=journal.emit if journal else lambda kind, data: None,
            unguarded=guard.suspended,
            account=journal.account if journal else None,
            folder=journal.compose_folder if journal else self.trial.folder if self.trial else None,
            backend=self._backend,
        )


class _Counted:
    """One agent's use of the run's kept calls, with what it spent. Outside a run, none is kept."""

    def __init__(self, kept: "KeptCalls | None", paid: list[Usage]) -> None:
        self._kept, self._paid = kept, paid
        self.spent: dict[str, int] = {}

    def get(self, key: str) -> str | None:
        if self._kept:
            return self._kept.get(key)
        interrupt.check()
        return None

    def put(self, key: str, reply: str, usage: Usage) -> None:
        if self._kept:
            self._kept.put(key, reply, usage)
        self._paid.append(usage)
        self.spent = dict(Usage(**self.spent) + usage)


class Context:
    def __init__(self, brain: "Consulter", agent: Agent, journal: "Journal | None") -> None:
        self._brain = brain
        self._agent = agent
        self._journal = journal
        self._model: Model | None = None
        self._calls = _Counted(journal or brain.trial, brain.paid)

    @property
    def settings(self) -> "Settings":
        """The workspace's `brain.toml`."""
        return self._brain.workspace.settings

    def own_settings(self, kind: type[S]) -> S:
        """This agent's table in `brain.toml`, `[agents.NAME]`, as a `kind`."""
        return self._brain.own_settings(self._agent.name, kind)

    @property
    def model(self) -> "Model":
        # No cached_property: before Python 3.12 all threads would wait with one that waits here.
        if self._model is None:
            with guard.suspended():
                self._model = self._brain.model(self._journal, self._calls)
        return self._model

    @property
    def verbs(self) -> "Verbs":
        """The registry: what can be asked for, and how."""
        return self._brain.verbs

    @property
    def entailment(self) -> "Entailment | None":
        """The local entailment model, unless it is turned off. A run fetches it on first use."""
        with guard.suspended():
            return self._brain.views.entailment

    def similarities(self, text: str, others: Sequence[str]) -> list[float] | None:
        """How near each of `others` is to `text` in meaning, as cosines.

        None if there is no embedder at hand that suits the language.
        """
        vectors = self.embed([text, *others]) if others else None
        return None if vectors is None else [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def embed(self, texts: Sequence[str], code: str | None = None) -> "NDArray[float32] | None":
        """A unit vector for each text, or None as for `similarities`. `code` is their language."""
        with guard.suspended(), self._brain.views.lock, suppress(BrainError):
            embedder = self._brain.views.embedder
            if embedder and embedder.suits(code or language(" ".join(texts))):
                return embedder.queries(texts)
        return None

    def _senses(self) -> "Senses":
        self._permit("senses")
        with guard.suspended():
            from organism.kernel.senses_cache import KeptSenses

            senses = self._brain.senses
            if self.settings.research.claude_search:
                from organism.kernel.model.web_search import ClaudeSearch

                senses = cast("Senses", ClaudeSearch(senses, self.model))
        return KeptSenses(senses, self._journal, partial(graph.permit_server, self._agent))

    def _permit(self, organ: str) -> None:
        if error := graph.organ_violation(self._agent, organ):
            raise error


class FacultyContext(Context):
    """Read-only views of the organs that the faculty declares, and the model."""

    @cached_property
    def mind(self) -> "MindView":
        return cast("MindView", self._view("mind", "MindView"))

    @cached_property
    def memory(self) -> "MemoryView":
        view = self._view("memory", "MemoryView")
        if not self._journal or self._journal.run.agent == self._agent.name:
            self._brain.views.memory.look_again()  # No conductor has refreshed the notes for it.
        return cast("MemoryView", view)

    @cached_property
    def heart(self) -> "Heart":
        return cast("Heart", self._view("heart", "Heart"))

    @cached_property
    def senses(self) -> "Senses":
        from organism.organs.senses.protocol import Senses

        return cast("Senses", View(self._agent.name, self._senses(), Senses, nullcontext()))

    def _view(self, organ: str, protocol: str) -> View:
        self._permit(organ)
        views = self._brain.views
        with guard.suspended(), views.lock:
            module = import_module(f"organism.organs.{organ}.protocol")
            opened = getattr(views, organ)
        return View(self._agent.name, opened, getattr(module, protocol), views.lock)

    if not TYPE_CHECKING:  # A type checker should still say that these do not exist.

        @property
        def hands(self):
            self._permit("hands")

        def consult(self, request):
            raise graph.sink_violation(self._agent, f"send a {type(request).__name__}")
