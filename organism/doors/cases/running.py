"""Read a file of cases, and try each: a faculty in the workspace, a conductor in a copy of it."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Field

from organism.disk.toml import read_toml
from organism.doors.cases.expectations import unmet
from organism.doors.cases.report import Tried
from organism.errors import BrainError, InputError
from organism.kernel.answers import Reply
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision, Request, Result
from organism.kernel.model.usage import Usage
from organism.kernel.portable import PortablePaths
from organism.settings import Table, read_table
from organism.workspace import Workspace

Opener = Callable[[Workspace], Brain]


class Case(Table):
    name: str = ""
    agent: str = ""
    request: dict[str, Any] = {}
    auto: bool = False
    answers: list[str] = []
    expect: dict[str, Any] = Field(min_length=1)


class _Cases(Table):
    agent: str = ""
    case: list[Case] = Field(min_length=1)


def try_all(file: Path, workspace: Workspace, opener: Opener, repeat: int) -> Iterator[Tried]:
    """The whole file is checked first, so that a slip in its last case costs no tokens."""
    given = read_table(_Cases, read_toml(file), "", file)
    cases = [
        each.model_copy(
            update={"name": each.name or f"case {n}", "agent": each.agent or given.agent}
        )
        for n, each in enumerate(given.case, 1)
    ]
    with opener(workspace) as brain:
        for case in cases:
            try:
                _request(brain, case, file, workspace)
            except InputError as error:
                raise InputError(f"{file}, {case.name}: {error.cause}", error.mend) from error
        acting = [brain.verbs.get(case.agent).tier == "conductor" for case in cases]
    for case, acts in zip(cases, acting, strict=True):
        for _ in range(repeat):
            with _place(workspace, copy=acts) as place, opener(place) as brain:
                yield _try(brain, case, _request(brain, case, file, workspace), acts)


def _request(brain: Brain, case: Case, file: Path, workspace: Workspace) -> Request[Any]:
    if not case.agent:
        raise InputError(
            "It names no agent.", 'Put agent = "NAME" in it, or at the top of the file.'
        )
    unused = [name for name in ("answers", "auto") if getattr(case, name)]
    if unused and brain.verbs.get(case.agent).tier != "conductor":
        cause = f"{case.agent} is a faculty, which asks nothing, so it takes no `{unused[0]}`."
        raise InputError(cause, "Leave it out.")
    paths = PortablePaths(file.parent, workspace, brain.views.mind)
    fields = case.request | brain.verbs.fixed(case.agent)
    return paths.read(brain.verbs.request_type(case.agent), fields)


def _try(brain: Brain, case: Case, request: Request[Any], acts: bool) -> Tried:
    began, problems = time.perf_counter(), []
    try:
        result: Result = _conduct(brain, case, request) if acts else brain.consult(request)
        found: dict[str, Any] = {"favourable": result.favourable(), "shown": result.show()}
        found |= result.model_dump(mode="json", by_alias=True)
        error = result.error if isinstance(result, Decision) else None
    except BrainError as failure:
        found = {"error": (error := str(failure))}
    seconds = round(time.perf_counter() - began, 4)
    if error and "error" not in case.expect and case.expect.get("status") != "failed":
        problems = [f"it failed: {error}"]
    elif found.get("status") == "parked" and not {"status", "checkpoint"} & case.expect.keys():
        # Or `lacks` and `at_most` would hold of work that was never done.
        asked = found["checkpoint"]
        problems = [f"it is waiting at `{asked['name']}`, with no answer: {asked['question']}"]
    problems = problems or [*unmet(case.expect, found)]
    if problems and found.get("status") == "blocked":
        problems.append(f"it said: {found['message']}")
    return Tried(
        name=case.name,
        agent=case.agent,
        passed=not problems,
        problems=problems,
        seconds=seconds,
        usage=sum(brain.paid, Usage()),
    )


def _conduct(brain: Brain, case: Case, request: Request[Any]) -> Decision:
    decision: Decision = brain.start(request, auto=case.auto)
    for answer in case.answers:
        if decision.status == "failed":
            break
        if not decision.checkpoint:
            raise BrainError(f"It ended as {decision.status} before it was answered {answer!r}.")
        decision = brain.resume(decision.run, Reply(answer, "python"))
    return decision


@contextmanager
def _place(workspace: Workspace, *, copy: bool) -> Iterator[Workspace]:
    """A copy has the settings, the index and the files, and no past runs."""
    if not copy:
        yield workspace
        return
    with TemporaryDirectory(prefix="brain-case-") as folder:
        scratch = Workspace(Path(folder).resolve(), named=True, copy_of=workspace.root)
        hidden = workspace.state.parent
        scratch.state.parent.mkdir()
        own = {*workspace.own_folders, workspace.index} - {hidden}
        for each in filter(Path.is_dir, own):
            target = scratch.root / each.relative_to(workspace.root)
            shutil.copytree(each, target, ignore_dangling_symlinks=True)
        for file in filter(Path.is_file, [workspace.settings_file, *hidden.glob("*")]):
            if not file.name.startswith(workspace.state.name):
                shutil.copy(file, scratch.root / file.relative_to(workspace.root))
        yield scratch
