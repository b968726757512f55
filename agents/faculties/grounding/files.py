"""Find what a file should be checked against: its task's sources, or else the notes."""

from pathlib import Path

from organism import FacultyContext, read_text
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.claims import claims
from organism.packs.writing.grounding.document import Judged, Sources, is_own
from organism.packs.writing.sources import traced
from organism.packs.writing.text.citations import footnotes
from organism.packs.writing.text.fields import fields_of
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text import frontmatter

MAX_BYTES = 500_000


def kept_from_a_model(ctx: FacultyContext, file: Path | None) -> set[str]:
    """The ids of its task's sources that are no longer all fit to be sent."""
    task = str(frontmatter.split(_read(file))[0].get("task", "")) if file else ""
    kept = ctx.mind.sources(task).values() if task and ctx.mind.task(task) else ()
    return {id for id, trace in traced(ctx.memory, kept).items() if trace.withheld}


def judge_file(
    ctx: FacultyContext, checker: Checker, file: Path, notices: list[str]
) -> list[Judged]:
    text, signature = _read(file), ctx.settings.write.signature
    task = str(fields_of(text, file).get("task", ""))
    said = claims(text, signature)
    if own := sum(is_own(claim) and claim.states for claim in said):
        notices.append(f"Marked as your own, and not checked: {own}.")
    if task and ctx.mind.task(task):
        sources = Sources(ctx.mind.sources(task), ctx.mind.read(task, "research.md") or "")
        return checker.article(text, sources, signature)

    notes = footnotes(text)
    if any(note.source for note in notes.values()):
        notices.append("Its citations cannot be followed: its task is not in this workspace.")
    notices.append("It was checked against the notes.")
    return checker.against_notes(text, ctx.memory, file, signature)


def _read(file: Path) -> str:
    return unwrapped(read_text(file, MAX_BYTES))
