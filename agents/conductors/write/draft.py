"""Add the front matter, references and signature to a draft, and sum it up in a line."""

from collections.abc import Sequence

from organism import InputError
from organism.packs.writing.text import article
from organism.packs.writing.text.article import BRIEF, OWN_DRAFT
from organism.packs.writing.text.brief_label import labelled_as_edited, overclaims
from organism.packs.writing.text.citations import footnotes, reference
from organism.packs.writing.text.research import Finding
from organism.text import frontmatter
from organism.text.analysis import language
from organism.text.counts import counted
from organism.text.headers import read_title
from organism.text.markdown import blocks, plain
from organism.text.sentences import sentences

from .job import WriteJob
from .reading import length


def frame(job: WriteJob, text: str, findings: Sequence[Finding], *, final: bool = False) -> str:
    """Add the front matter, references and signature. Framing twice changes nothing."""
    try:
        typed = frontmatter.parse(text)[0]
    except ValueError as error:
        raise InputError(f"In draft.md, {error}.", "Correct it, or remove it.") from error
    signature = "" if typed.get("kind") == OWN_DRAFT else job.ctx.settings.write.signature
    order, plan = job.agreed()
    body = article.body_of(text, signature)
    lang = str(typed.get("lang") or language(plain(body)))
    references = {str(f.number): reference(f.source, f.lines, lang) for f in findings}
    # A footnote that is already there outranks a number, which an edit may have shifted.
    references |= {label: note.text for label, note in footnotes(text).items() if note.source}
    title = read_title(body) or typed.get("title") or plan.title
    own = {"title": title, "task": job.state.task, "format": order.format, "lang": lang}
    fields = own | {"profile": order.profile} | typed | own
    framed = article.assemble(body, fields, references, signature, renumber=final)
    if final and overclaims(framed, job.ctx.mind.sources(job.state.task).values(), signature):
        return labelled_as_edited(framed)
    return framed


def measure(text: str, signature: str | None) -> str:
    fields = frontmatter.split(text)[0]
    body = article.body_of(text, signature)
    names = {"post": "A post", "docs": "A how-to page"}
    name = names.get(fields.get("format", ""), "An article")
    if fields.get("kind") == BRIEF:
        name = "An extractive brief"
    counts = {
        "word": length(plain(body)),
        "section": sum(block.level == 2 for block in blocks(body)),
        "callout": sum(
            line.startswith((":::note", ":::tip", ":::warn")) for line in body.split("\n")
        ),
        "figure": body.count("](image:"),
        "cited sentence": sum(bool(each.citations) for each in sentences(body)),
        "source": sum(bool(note.source) for note in footnotes(text).values()),
    }
    listed = (counted(count, unit) for unit, count in counts.items() if count)
    return f"{name}: {', '.join(listed)}."
