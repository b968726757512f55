"""plan.md, which a person approves, and brief.md, which whoever does the work is given."""

from pathlib import Path

from organism import ConductorContext, render
from organism.packs.coding import survey, testing
from organism.packs.coding.job import CodeJob
from organism.packs.coding.records import PLAN
from organism.text.analysis import terms

from ...faculties.retrieval.contract import RetrievalRequest
from . import messages

_PAGES = Path(__file__).with_name("prompts")
_PASSAGES = 3
_QUERY_CHARACTERS = 500
_DONE = {
    "feature": "It does what the task says, and new tests show it.",
    "bug": "The fault is gone, and a test that fails without the change shows it.",
    "refactor": "The code is reshaped as the task says, and behaves as it did.",
    "docs": "The repository's documentation says it, and is true to the code.",
    "research": "The findings are in a Markdown file there, with the lines that they rest on.",
}


def plan(job: CodeJob, ctx: ConductorContext) -> tuple[str, str]:
    """The file, and the question that sums it up."""
    clone, title = job.clone, job.task.title
    start, _ = clone.tips(base := clone.base(), base)
    files = survey.likely_files(clone, start, f"{title}\n{job.goal}")
    own = clone.own_tip(base)
    facts = {
        "title": title,
        "goal": job.goal if job.goal.casefold().rstrip(".") != title.casefold() else "",
        "repository": clone.root,
        "base": clone.named(base),
        "start": start[:12],
        "unpushed": own and not clone.contains(start, own) and base,
        "files": files,
        "pages": survey.instructions(clone, start, files),
        "notes": _notes(title, ctx),
        "test": testing.command(clone, start),
        "declared": job.settings.test is not None,
        "done": _DONE.get(job.task.type, _DONE["feature"]),
        "ends": messages.destination(clone, "the branch", first=True),
        "agent": job.settings.agent,
    }
    page, question = (render(_PAGES / name, **facts).strip() for name in ("plan.md", "question.md"))
    return f"{page}\n", question


def brief(job: CodeJob, ctx: ConductorContext, feedback: list[str]) -> str:
    """From the plan as it stands now, with whatever the person has changed in it."""
    plan = ctx.mind.read(job.task.id, PLAN) or f"# {job.task.title}\n\n{job.goal}"
    begun = job.checkout.head() != job.change.fork or bool(job.edits())
    values = {"plan": plan.strip(), "feedback": feedback, "begun": begun}
    where = {"worktree": job.checkout.folder, "branch": job.change.branch}
    return render(_PAGES / "brief.md", fork=job.change.fork[:12], **where, **values).strip() + "\n"


def _notes(title: str, ctx: ConductorContext) -> list[dict[str, str]]:
    """The nearest passages come whatever is asked, so keep those that share the subject's words."""
    opinion = ctx.consult(RetrievalRequest(query=title[:_QUERY_CHARACTERS], k=2 * _PASSAGES))
    wanted = {*terms(title, "en")}
    # They go to another program's model, and any two words such as "add" and "function" are common.
    covered = opinion.found and not opinion.lacking
    least = min(2, len(wanted)) if covered else len(wanted) // 2 + 1
    bearing = [
        each
        for each in opinion.passages
        if len(wanted & {*terms(f"{each.title} {each.text}", "en")}) >= least
    ]
    return [
        {
            "place": f"{each.source}, lines {each.lines[0]}-{each.lines[1]}",
            "text": "> " + each.for_prompt().strip().replace("\n", "\n> "),
        }
        for each in bearing[:_PASSAGES]
    ]
