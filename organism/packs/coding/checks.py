"""Heart's checks of a commit that is about to be pushed or merged."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from textwrap import indent

from pydantic import ValidationError

from organism import Reason, Subject
from organism.disk.files import write_atomic
from organism.git.worktree import Worktree
from organism.packs.coding import diff, testing
from organism.packs.coding.commands import last_lines
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import Reviewed, Shipment, TestRun

_LINES_SHOWN = 15
_DECLARE = "Set `test` under [coding] in brain.toml."


def tests(subject: Subject) -> Iterator[Reason]:
    if not (shipment := _shipment(subject)):
        return
    job = CodeJob(subject.mind(), subject.settings, shipment.task)
    clone, commit = job.clone, shipment.result or shipment.commit
    # The base says how it is tested. Only where it has no tests does the change get a say.
    usual = testing.command(clone, shipment.base or shipment.fork)
    if not (command := usual or testing.command(clone, commit)):
        message = "No tests were found, so nothing shows that the change works."
        yield Reason.yellow("tests", message, f"Add some. If there are some: {_DECLARE}")
        return
    moved = bool(shipment.base) and not clone.contains(shipment.commit, shipment.base)
    yield from _reasons(_run(job, command, commit), moved=moved)
    files = diff.between(clone, shipment.fork, shipment.commit)
    mend = "Read that part of the diff, since the change has a say in how it is judged."
    if not usual:
        yield Reason.yellow("tests", f"The change itself brings the tests, `{command}`.", mend)
    elif touched := testing.altered(clone, command, shipment.fork, shipment.commit, files):
        message = f"The change alters what `{command}` runs, in {', '.join(touched)}."
        yield Reason.yellow("tests", message, mend)


def secrets(subject: Subject) -> Iterator[Reason]:
    """A push sends every commit, so what a later one has removed counts too."""
    if not (shipment := _shipment(subject)):
        return
    job = CodeJob(subject.mind(), subject.settings, shipment.task)
    clone, fork = job.clone, shipment.fork
    now = {file.path: file.added for file in diff.between(clone, fork, shipment.commit)}
    yield from subject.leaks(now, "Remove it")
    lines, earlier = {line for text in now.values() for line in text.split("\n")}, {}
    for commit in clone.git("rev-list", "--no-merges", f"{fork}..{shipment.commit}").split():
        stored = clone.git("cat-file", "commit", commit)
        earlier[f"The message of commit {commit[:12]}"] = stored.partition("\n\n")[2]
        for file in diff.between(clone, f"{commit}^", commit):
            gone = "\n".join(line for line in file.added.split("\n") if line not in lines)
            earlier[f"{file.path}, as it was in commit {commit[:12]},"] = gone
    yield from subject.leaks(earlier, f"Run `git reset --soft {fork[:12]}` in the worktree")


def review(subject: Subject) -> Iterator[Reason]:
    if not (shipment := _shipment(subject)):
        return
    found = Reviewed.read(subject.mind(), shipment.task)
    if not found or found.commit != shipment.commit:
        yield Reason.yellow(
            "review", "This commit has not been reviewed.", "Run `brain code` on it."
        )
        return
    if not found.whole:
        yield Reason.yellow("review", found.notice or "", "Read the diff yourself.")
    for issue in found.serious:
        message = f"{issue.file}:{issue.line}: {issue.comment}"
        yield Reason.yellow("review", message, "Mend it in the worktree, unless it is meant.")


def forge(subject: Subject) -> Iterator[Reason]:
    if (shipment := _shipment(subject)) and shipment.unchecked:
        message = f"The repository has workflows, and none has reported on {shipment.commit[:12]}."
        yield Reason.yellow("forge", message, "If they are about to start, resume once they have.")


def _shipment(subject: Subject) -> Shipment | None:
    """None for the order of someone's own effect or target that is also called `code`."""
    with suppress(ValidationError):
        return subject.order.read(Shipment) if subject.order else None
    return None


def _run(job: CodeJob, command: str, commit: str) -> TestRun:
    """The gate is passed again after each answer, so the same files are not tested twice."""
    terms = f"{job.clone.tree(commit)} {job.settings.test_seconds} {command}"
    terms, last = sha256(terms.encode()).hexdigest()[:16], job.test_run
    if last and last.terms == terms and last.outcome in ("passed", "none", "timed out"):
        return last
    run = TestRun(command=command, commit=commit, terms=terms, outcome="running", litter=job.litter)
    file = job.task.folder / TestRun.file
    with _holding(job, commit) as folder:
        write_atomic(file, run.model_dump_json(indent=2) + "\n")
        run = testing.run(job.clone, run, folder)
        if folder == job.checkout.folder:
            run.litter = job.checkout.edits({})
    write_atomic(file, run.model_dump_json(indent=2) + "\n")
    return run


@contextmanager
def _holding(job: CodeJob, commit: str) -> Iterator[Path]:
    """The task's worktree if it holds just this commit, and otherwise one that is made for it."""
    own = job.checkout
    if own.exists and own.head() == commit and not job.edits():
        yield own.folder
        return
    scratch = Worktree(job.clone, job.worktrees / f"{job.name}.test")
    try:
        with job.locked():
            scratch.show(commit)
        yield scratch.folder
    finally:
        with job.locked():
            scratch.remove()


def _reasons(run: TestRun, *, moved: bool) -> Iterator[Reason]:
    said, tail = f"`{run.command}`", indent(last_lines(run.output, _LINES_SHOWN), "    ")
    if run.outcome == "failed":
        where = " once the base is merged in" * moved
        yield Reason.red("tests", f"{said} fails{where}.\n{tail}".rstrip(), "Make the tests pass.")
    elif run.outcome == "none":
        yield Reason.yellow("tests", f"{said} found no tests.", f"Add some, or: {_DECLARE}")
    elif run.outcome == "timed out":
        mend = "Look for a test that hangs, or raise `test_seconds` under [coding] in brain.toml."
        yield Reason.yellow("tests", f"{said} did not finish in time.", mend)
    elif run.outcome == "could not run":
        message = f"{said} could not run: {last_lines(run.output, 1)}"
        yield Reason.yellow("tests", message, f"Install what it needs, or: {_DECLARE}")
