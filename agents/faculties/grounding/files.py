"""Find what a file should be checked against: its task's sources, or else the notes."""

from pathlib import Path

from organism import FacultyContext, InputError, read_text
from organism.packs.writing.grounding.claims import Claim, claims
from organism.packs.writing.grounding.document import (
    Judged,
    Sources,
    dangling,
    is_listed,
    is_own,
    judge,
    sought,
)
from organism.packs.writing.grounding.evidence import Evidence, vocabulary
from organism.packs.writing.text.citations import footnotes
from organism.text import frontmatter

MAX_BYTES = 500_000
_PASSAGES = 5


def judge_file(ctx: FacultyContext, file: Path, notices: list[str]) -> list[Judged]:
    text, signature = read_text(file, MAX_BYTES), ctx.settings.write.signature
    try:
        task = str(frontmatter.parse(text)[0].get("task", ""))
    except ValueError as error:
        raise InputError(f"In {file}, {error}.", "Correct it, or remove it.") from error
    said = claims(text, signature)
    if own := sum(is_own(claim) and claim.states for claim in said):
        notices.append(f"Marked as your own, and not checked: {own}.")
    if task and ctx.mind.task(task):
        sources = Sources(ctx.mind.sources(task), ctx.mind.read(task, "research.md") or "")
        return judge(text, sources, signature)

    notes = footnotes(text)
    if any(note.source for note in notes.values()):
        notices.append("Its citations cannot be followed: its task is not in this workspace.")
    notices.append("It was checked against the notes.")
    path = file.resolve().as_posix()

    def in_notes(claim: Claim) -> Judged:
        passages = ctx.memory.search(claim.text[:1000], k=4 * _PASSAGES).passages
        # A note is no evidence for itself.
        others = [p for p in passages if not p.stale and not path.endswith(f"/{p.source}")]
        background = vocabulary(*(text for p in others for text in (p.title, p.text)))
        named = [
            (p.source, Evidence(p.text, (p.title, *p.headings, *p.parents), background=background))
            for p in others[:_PASSAGES]
        ]
        return sought(claim, named, "Nothing like it was found in the notes.")

    found = [
        Judged(claim, "unsupported", broken) if broken else in_notes(claim)
        for claim in said
        if (broken := dangling(claim, notes)) or (claim.states and not is_own(claim))
    ]
    return list(filter(is_listed, found))
