"""What is asked, and what is done, so that no edit of a person's is lost or ignored."""

from pathlib import Path

from organism import Checkpoint
from organism.text import frontmatter
from organism.text.headers import read_title
from organism.text.markdown import blocks, escape

from .contract import StageFile
from .job import WriteJob

CATCH_UP = (
    "The guideline or the research has changed since the author edited this draft by hand. Bring "
    "the draft into line with both as they now stand, and keep the author's wording wherever it "
    "still fits. A mark that names no source has lost its source."
)


def offer_to_redo(job: WriteJob, name: StageFile) -> Checkpoint:
    if name == "research":
        changed, how = "The guideline's topic, length, outline or addresses", "Research again?"
    else:
        changed, how = "The guideline or the research", "Redraft?"
    keeps = name == "draft" and not job.ctx.model.off
    fate = "The model works from your version" if keeps else "That starts afresh"
    question = (
        f"{changed} changed after {name}.md was made, and you have edited {name}.md, so it does "
        f"not have that change. {fate}, and a copy of yours is kept. `no` goes on with yours as "
        f"it is. {how}"
    )
    file = job.folder / f"{name}.md"
    return Checkpoint(name="redraft", policy="person", question=question, file=file)


def edited_meanwhile(job: WriteJob, name: StageFile, proposed: Path) -> Checkpoint:
    question = (
        f"{name}.md was edited while a new one was being made, which is now "
        f"proposed/{proposed.name}. `no` goes on with yours. Replace yours (a copy is kept)?"
    )
    file = job.folder / f"{name}.md"
    return Checkpoint(name="overwrite", policy="person", question=question, file=file)


def article_edited(file: Path) -> Checkpoint:
    question = (
        f"{file.name} was edited while it was being revised, and the revision lacks that edit. "
        "`again` revises it as it now stands, and `no` keeps it. Replace it (a copy is kept)?"
    )
    options = ["yes", "no", "again"]
    return Checkpoint(
        name="overwrite", policy="person", question=question, options=options, file=file
    )


def honoured(job: WriteJob, text: str) -> str:
    """The text with an edited `title:` line as its heading too. Says what cannot be honoured."""
    fields, made = frontmatter.split(text)[0], frontmatter.split(job.made())[0]
    if fields.get("format") not in (None, made.get("format"), job.agreed()[0].format):
        job.ctx.status("A `format:` line changes nothing. Change `Format:` in guideline.md.")
    typed, heading = " ".join(str(fields.get("title") or "").split()), read_title(text)
    if not (typed and heading) or typed in (heading, made.get("title")):
        return text
    if heading != made.get("title", heading):
        job.ctx.status(f"The `title:` line and the `#` heading differ. The title is “{heading}”.")
        return text
    first, last = next(block.lines for block in blocks(text) if block.level == 1)
    lines = text.split("\n")
    return "\n".join([*lines[: first - 1], f"# {escape(typed)}", *lines[last:]])
