"""The way in from a Python program."""

import os
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from organism.disk.files import full_path
from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain, Mode
from organism.kernel.contract import Decision, Internal, Opinion, Request
from organism.kernel.model.scripted import ScriptedModel
from organism.kernel.registry import Registry
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.doors.background import Background
    from organism.doors.cases.report import Report
    from organism.organs.mind.events import Event

Op = TypeVar("Op", bound=Opinion)
D = TypeVar("D", bound=Decision)


class Organism:
    """The verbs of one workspace. No file stays open between calls, and any thread may make one.

    `model` overrides `BRAIN_MODEL`. `agents_from` names another workspace whose agents and
    extensions to use, so that a test can run them in an empty folder.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str],
        *,
        model: Mode | ScriptedModel | None = None,
        agents_from: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(model, str | ScriptedModel | None):
            raise InputError(
                f"`model` is of the type {type(model).__name__}.",
                'Give "claude", "host", "none" or a ScriptedModel. For another model, set '
                "ANTHROPIC_MODEL, and ANTHROPIC_BASE_URL for another server.",
            )
        self._workspace = Workspace.find(Path(workspace)).root
        self._agents = Workspace.find(Path(agents_from or workspace))
        self._model = model
        if agents_from and not self._agents.registry_file.is_file():
            cause = f"There is no {self._agents.registry_file}."
            raise InputError(cause, "Give `agents_from` the workspace that registers the agents.")

    @overload
    def consult(self, faculty: Request[Op], /) -> Op: ...
    @overload
    def consult(self, faculty: str, /, **fields: Any) -> Any: ...
    def consult(self, faculty: str | Request[Any], /, **fields: Any) -> Any:
        """A faculty's opinion. Raises `BrainError` if it cannot give one."""
        with self._brain() as brain:
            return brain.consult(_request(brain, faculty, fields))

    @overload
    def run(self, conductor: Request[D], /, *, auto: bool = False) -> D: ...
    @overload
    def run(self, conductor: str, /, *, auto: bool = False, **fields: Any) -> Any: ...
    def run(self, conductor: str | Request[Any], /, *, auto: bool = False, **fields: Any) -> Any:
        """Run a conductor until it is done, parked, blocked or failed: see the `status`.

        Raises `BrainError` if no run could be started.
        """
        with self._brain() as brain:
            return brain.start(_request(brain, conductor, fields), auto=auto)

    def resume(self, run: str, answer: str | None = None, *, auto: bool = False) -> Any:
        """Go on with a run, as `brain resume` does, and return its decision."""
        with self._brain() as brain:
            return brain.resume(_id(run), _reply(answer, auto))

    def cancel(self, run: str) -> bool:
        """Stop a run of any process, as `brain cancel` does. False if it had already ended."""
        with self._brain() as brain:
            return brain.cancel(_id(run))

    @overload
    async def aconsult(self, faculty: Request[Op], /) -> Op: ...
    @overload
    async def aconsult(self, faculty: str, /, **fields: Any) -> Any: ...
    async def aconsult(self, faculty: str | Request[Any], /, **fields: Any) -> Any:
        """As `consult`, in a thread."""
        return await self._background.do(lambda b: b.consult(_request(b, faculty, fields)))

    @overload
    async def arun(self, conductor: Request[D], /, *, auto: bool = False) -> D: ...
    @overload
    async def arun(self, conductor: str, /, *, auto: bool = False, **fields: Any) -> Any: ...
    async def arun(
        self, conductor: str | Request[Any], /, *, auto: bool = False, **fields: Any
    ) -> Any:
        """As `run`, in a thread. Cancelling the task cancels the run."""
        return await self._background.run(
            lambda brain: brain.run_for(_request(brain, conductor, fields), auto=auto)
        )

    async def aresume(self, run: str, answer: str | None = None, *, auto: bool = False) -> Any:
        """As `resume`, in a thread. Cancelling the task cancels the run."""
        reply = _reply(answer, auto)
        return await self._background.resume(_id(run), lambda brain, id: brain.resume(id, reply))

    async def astart(
        self, conductor: str | Request[Any], /, *, auto: bool = False, **fields: Any
    ) -> str:
        """Start a run and return its id. It goes on in a thread, for as long as the process."""
        return await self._background.start(
            lambda brain: brain.run_for(_request(brain, conductor, fields), auto=auto)
        )

    def events(self, run: str, *, after: int = 0) -> "AsyncIterator[Event]":
        """A run's events and its children's, past and new, until it ends or parks.

        `after` is the `id` of the last one that you have.
        """
        return self._background.events(_id(run), after)

    async def wait(self, run: str) -> Any:
        """A run's decision, once it has ended or parked. Cancelling this leaves the run alone."""
        async for _ in self.events(run, after=2**63 - 1):
            pass
        return await self._background.do(lambda brain: brain.decision(run))

    def test(self, cases: str | os.PathLike[str], *, repeat: int = 1) -> "Report":
        """Run a file of cases, as `brain test` does."""
        from organism.doors.cases.report import Report
        from organism.doors.cases.running import try_all

        if repeat < 1:
            raise InputError(f"`repeat` is {repeat}.", "Give at least 1.")
        here = Workspace(self._workspace, named=True)
        return Report(cases=[*try_all(full_path(Path(cases)), here, self._brain_in, repeat)])

    def replay(self, file: str | os.PathLike[str], *, exact: bool = True) -> Any:
        """Run again, with no model, what `brain runs RUN --record FILE` saved.

        Unless `exact`, a prompt that has changed gets the next recorded reply.
        """
        from organism.kernel import recording

        recorded = recording.load(path := full_path(Path(file)))
        with Brain(
            Workspace(self._workspace, named=True),
            registry=Registry.load(self._agents),
            door="python",
            model=recorded.model,
            backend=recording.Replayed(recorded, exact=exact),
        ) as brain:
            return recording.replay(brain, recorded, path.parent)

    @cached_property
    def _background(self) -> "Background":
        from organism.doors.background import Background

        return Background(self._brain)

    def _brain(self) -> Brain:
        return self._brain_in(Workspace(self._workspace, named=True))

    def _brain_in(self, workspace: Workspace) -> Brain:
        model = self._model
        return Brain(
            workspace,
            registry=Registry.load(self._agents),
            door="python",
            model="claude" if isinstance(model, ScriptedModel) else model,
            backend=model if isinstance(model, ScriptedModel) else None,
        )


def _id(run: object) -> str:
    if not (run and isinstance(run, str)):
        raise InputError("No run was named.", "Pass the `run` of a decision.")
    return run


def _reply(answer: object, auto: bool) -> Reply:
    if not isinstance(answer, str | None):
        raise InputError(f"The answer {answer!r} is not text.", 'Give a word, such as "yes".')
    return Reply(answer, "python", auto=auto)


def _request(brain: Brain, verb: str | Request[Any], fields: dict[str, Any]) -> Request[Any]:
    if not isinstance(verb, str):
        if fields:
            raise TypeError("Give a request, or a verb's name with fields, not both.")
        return verb
    for name, field in brain.verbs.request_type(verb).model_fields.items():
        if Internal in field.metadata and {name, field.alias} & fields.keys():
            raise InputError(f"{verb}: only another agent sets `{name}`.", "Leave it out.")
    return brain.request(verb, **fields)
