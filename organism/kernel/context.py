"""The `ctx` that a conductor's code receives: all that it may reach, checked on each use."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from organism.kernel import graph, loader
from organism.kernel.consulting import Context
from organism.kernel.contract import Answer, Checkpoint, Decision, Opinion, Request
from organism.record import Record

if TYPE_CHECKING:
    from organism.kernel.gate import Gate
    from organism.kernel.journal import Journal
    from organism.order import Order
    from organism.organs.hands.protocol import Hands
    from organism.organs.memory.protocol import Memory
    from organism.organs.mind.protocol import Mind
    from organism.organs.senses.protocol import Senses

Op = TypeVar("Op", bound=Opinion)
D = TypeVar("D", bound=Decision)


class ConductorContext(Context):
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
    def attended(self) -> bool:
        """Whether a person is at the terminal, so that a question stops no script."""
        return self._brain.attended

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
        return self._brain.consult(self._declared(request), self._journal)

    def consult_all(self, *requests: Request[Any]) -> list[Any]:
        """Their opinions, in order, got side by side. If any fail, the first failure is raised."""
        from organism.kernel.side_by_side import in_order

        jobs = [partial(self._brain.consult, self._declared(request)) for request in requests]
        if len(jobs) < 2:
            return [job(self._journal) for job in jobs]
        if self._journal.run.model == "host":
            from organism.kernel.model.one_stop import in_one_stop

            return in_one_stop([partial(job, self._journal) for job in jobs])
        return list(in_order(self._journal, jobs, self.settings.model.run_tokens))

    def _declared(self, request: Request[Op]) -> Request[Op]:
        faculty = loader.owner(self._brain.registry, request, self._agent.name)
        if error := graph.edge_violation(self._agent, "consults", faculty):
            raise error
        if "memory" in faculty.organs:
            self._brain.organs.before_reading()  # The faculty itself may not write.
        return request

    def gate(self, order: "Order", detail: str = "") -> "Gate":
        """Have Heart examine an order, for the clearance that Hands need to carry it out.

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
        child = self._journal.child()
        registry = self._brain.registry
        decision = child and loader.recast(registry, child.run.agent, child.decision(), kind)
        if not isinstance(decision, kind):
            raise TypeError(f"no hand-off that ends in a {kind.__name__} led to this stage")
        return decision

    def question(self, run: str) -> Checkpoint | None:
        """The checkpoint at which another run is parked, to show to a person."""
        from organism.kernel.journal import Journal

        self._permit("mind")
        return Journal(self._brain, self._brain.organs.mind.store.find(run)).checkpoint()

    def cancel(self, run: str) -> None:
        """Cancel another run, as `brain cancel` does, and the parents that wait for it."""
        from organism.kernel import cancelling

        self._permit("mind")
        store = self._brain.organs.mind.store
        found = store.find(run)
        while found.parent and store.awaits(parent := store.get(found.parent), found):
            found = parent
        cancelling.request(store, found)

    def stop_if_cancelled(self) -> None:
        """For a stage that waits long and says nothing: any event would stop it too."""
        self._journal.stop_if_cancelled()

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

    def chunk(self, text: str) -> None:
        """Stream text that code has made, as a model's reply is streamed."""
        self._journal.emit("chunk", {"text": text})

    @contextmanager
    def tool(self, name: str, **args: object) -> Iterator[list[str]]:
        """Show a step that code takes as a tool call. Append its result to the list."""
        self._journal.emit("tool_call", {"name": name, "args": args})
        result: list[str] = []
        yield result
        self._journal.emit("tool_result", {"name": name, "result": "\n".join(result)})

    def review(self, iteration: int, issues: Sequence[Record]) -> None:
        """Tell whoever is watching what a review found."""
        found = [issue.model_dump(mode="json") for issue in issues]
        self._journal.emit("review", {"iteration": iteration, "issues": found})

    def artifact(self, path: Path, destination: str | None = None) -> None:
        """Announce a finished file. `destination` is where a remote person wants it saved."""
        self._journal.artifact(path, destination)
