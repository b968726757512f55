"""The `ctx` that an agent's code receives: all that it may reach, checked on each use."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from organism.errors import BrainError
from organism.kernel import graph, guard, loader
from organism.kernel.body import View
from organism.kernel.contract import Answer, Checkpoint, Decision, Opinion, Request
from organism.kernel.registry import Agent
from organism.record import Record
from organism.text.analysis import language

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from organism.kernel.brain import Brain
    from organism.kernel.gate import Gate
    from organism.kernel.journal import Journal
    from organism.kernel.model.service import Model
    from organism.kernel.verbs import Verbs
    from organism.order import Order
    from organism.organs.hands.protocol import Hands
    from organism.organs.heart.protocol import Heart
    from organism.organs.memory.protocol import Memory, MemoryView
    from organism.organs.mind.protocol import Mind, MindView
    from organism.organs.senses.protocol import Senses
    from organism.settings import Settings

Op = TypeVar("Op", bound=Opinion)
D = TypeVar("D", bound=Decision)


class _Context:
    def __init__(self, brain: "Brain", agent: Agent, journal: "Journal | None") -> None:
        self._brain = brain
        self._agent = agent
        self._journal = journal

    @property
    def settings(self) -> "Settings":
        """The workspace's `brain.toml`."""
        return self._brain.workspace.settings

    @cached_property
    def model(self) -> "Model":
        with guard.suspended():
            return self._brain.model(self._journal)

    @property
    def verbs(self) -> "Verbs":
        """The registry: what can be asked for, and how."""
        return self._brain.verbs

    def similarities(self, text: str, others: Sequence[str]) -> list[float] | None:
        """How near each of `others` is to `text` in meaning, as cosines.

        None if there is no embedder at hand that suits the language.
        """
        vectors = self.embed([text, *others]) if others else None
        return None if vectors is None else [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def embed(self, texts: Sequence[str], code: str | None = None) -> "NDArray[float32] | None":
        """A unit vector for each text, or None as for `similarities`. `code` is their language."""
        with guard.suspended(), suppress(BrainError):
            embedder = self._brain.views.embedder
            if embedder and embedder.suits(code or language(" ".join(texts))):
                return embedder.queries(texts)
        return None

    def _senses(self) -> "Senses":
        self._permit("senses")
        with guard.suspended():
            from organism.kernel.kept_senses import KeptSenses

            senses = self._brain.views.senses
        return KeptSenses(senses, self._journal) if self._journal else senses

    def _permit(self, organ: str) -> None:
        if error := graph.organ_violation(self._agent, organ):
            raise error


class FacultyContext(_Context):
    """Read-only views of the organs that the faculty declares, and the model."""

    @cached_property
    def mind(self) -> "MindView":
        return cast("MindView", self._view("mind", "MindView"))

    @cached_property
    def memory(self) -> "MemoryView":
        return cast("MemoryView", self._view("memory", "MemoryView"))

    @cached_property
    def heart(self) -> "Heart":
        return cast("Heart", self._view("heart", "Heart"))

    @cached_property
    def senses(self) -> "Senses":
        from organism.organs.senses.protocol import Senses

        return cast("Senses", View(self._agent.name, self._senses(), Senses))

    def _view(self, organ: str, protocol: str) -> View:
        self._permit(organ)
        with guard.suspended():
            module = import_module(f"organism.organs.{organ}.protocol")
            opened = getattr(self._brain.views, organ)
        return View(self._agent.name, opened, getattr(module, protocol))

    if not TYPE_CHECKING:  # A type checker should still say that these do not exist.

        @property
        def hands(self):
            self._permit("hands")

        def consult(self, request):
            raise graph.sink_violation(self._agent, f"send a {type(request).__name__}")


class ConductorContext(_Context):
    """The organs and faculties that the conductor declares, the model, and its run."""

    _journal: "Journal"

    @property
    def run(self) -> str:
        """The run's id: the same after a resume, so it can make an effect idempotent."""
        return self._journal.run.id

    @property
    def auto(self) -> bool:
        """Whether the run was started or resumed with `--auto`."""
        return self._journal.run.auto

    @property
    def by_person(self) -> bool:
        """Whether a person chose this run's arguments. Not so if a model or a guess did."""
        return self._journal.run.by_person

    @property
    def remote(self) -> bool:
        """Whether the person is at another machine, to whom this one's paths mean nothing."""
        return self._journal.run.door == "http"

    @property
    def mind(self) -> "Mind":
        self._permit("mind")
        return self._brain.organs.mind

    @property
    def memory(self) -> "Memory":
        self._permit("memory")
        return self._brain.organs.memory

    @property
    def hands(self) -> "Hands":
        self._permit("hands")
        return self._brain.organs.hands

    @property
    def senses(self) -> "Senses":
        return self._senses()

    if not TYPE_CHECKING:

        @property
        def heart(self):
            self._permit("heart")

    def consult(self, request: Request[Op]) -> Op:
        """Get the opinion of the faculty whose request this is."""
        faculty = loader.owner(self._brain.registry, request, self._agent.name)
        if error := graph.edge_violation(self._agent, "consults", faculty):
            raise error
        opinion = self._brain.consult(request, self._journal)
        self._journal.emit("consult", {"faculty": faculty.name, "favourable": opinion.favourable()})
        return opinion

    def gate(self, order: "Order", detail: str = "") -> "Gate":
        """Consult vitals on an order, for the clearance that Hands need to carry it out.

        `detail` is shown with a YELLOW's reasons. A request's `accept_yellow` field answers that
        question in advance, if a person set it.
        """
        from organism.kernel.gate import examine

        return examine(order, detail, self._brain, self._journal, self.consult)

    @property
    def answer(self) -> Answer | None:
        """The answer to the checkpoint that led to this stage, if one did."""
        stored = self._journal.run.answer
        return Answer.model_validate_json(stored) if stored else None

    def handed_back(self, kind: type[D]) -> D:
        """The decision of the hand-off that led to this stage."""
        decision = self._journal.child_decision()
        if not isinstance(decision, kind):
            raise TypeError(f"no hand-off that ends in a {kind.__name__} led to this stage")
        return decision

    def question(self, run: str) -> Checkpoint | None:
        """The checkpoint at which another run is parked, to show to a person."""
        from organism.kernel.journal import Journal

        self._permit("mind")
        return Journal(self._brain, self._brain.organs.mind.store.find(run)).checkpoint()

    def command(self, *words: str) -> str:
        """A `brain` command to show, which names the workspace only if it would not be found."""
        if self.remote:
            return shlex.join(["brain", *words])
        return self._brain.workspace.command(*words)

    def work_on(self, task: str) -> None:
        """Tie the run to a task, whose `Autonomy:` header then governs its checkpoints."""
        self._journal.update(task=task)

    def report(self, decision: Decision) -> None:
        """Say what is known so far. If the run parks or fails, its decision starts from this."""
        self._journal.update(decision=self._journal.dump(decision))

    def status(self, message: str) -> None:
        """Tell whoever is watching what is happening."""
        self._journal.emit("status", {"message": message})

    def review(self, iteration: int, issues: Sequence[Record]) -> None:
        """Tell whoever is watching what a review found."""
        found = [issue.model_dump(mode="json") for issue in issues]
        self._journal.emit("review", {"iteration": iteration, "issues": found})

    def artifact(self, path: Path, destination: str | None = None) -> None:
        """Announce a finished file. `destination` is where a remote person wants it saved."""
        self._journal.artifact(path, destination)
