"""The way in from a Python program."""

import os
from pathlib import Path
from typing import Any, TypeVar, overload

from organism.errors import InputError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain, Mode
from organism.kernel.contract import Decision, Internal, Opinion, Request
from organism.kernel.model.scripted import ScriptedModel
from organism.kernel.registry import Registry
from organism.workspace import Workspace

Op = TypeVar("Op", bound=Opinion)
D = TypeVar("D", bound=Decision)


class Organism:
    """The verbs of one workspace. Nothing stays open between calls, so any thread may make one.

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
        if not run:
            raise InputError("No run was named.", "Pass the `run` of a decision.")
        with self._brain() as brain:
            return brain.resume(run, Reply(answer, "python", auto=auto))

    def _brain(self) -> Brain:
        model = self._model
        return Brain(
            Workspace(self._workspace, named=True),
            registry=Registry.load(self._agents),
            door="python",
            model="claude" if isinstance(model, ScriptedModel) else model,
            backend=model if isinstance(model, ScriptedModel) else None,
        )


def _request(brain: Brain, verb: str | Request[Any], fields: dict[str, Any]) -> Request[Any]:
    if not isinstance(verb, str):
        if fields:
            raise TypeError("Give a request, or a verb's name with fields, not both.")
        return verb
    for name, field in brain.verbs.request_type(verb).model_fields.items():
        if Internal in field.metadata and {name, field.alias} & fields.keys():
            raise InputError(f"{verb}: only another agent sets `{name}`.", "Leave it out.")
    return brain.request(verb, **fields)
