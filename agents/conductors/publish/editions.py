"""Which task an article belongs to, and what stays the same from one delivery to the next."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from organism import ConductorContext, KeptSource, Record, read_text
from organism.packs.writing.delivery.protocol import Edition
from organism.packs.writing.text.brief_label import overclaims
from organism.packs.writing.text.citations import SOURCE_ID
from organism.text import frontmatter
from organism.text.headers import read_title
from organism.text.quotes import fold
from organism.text.slug import slugify

from .listing import Listing

FILE = "edition.json"


class Kept(Record):
    article: str = ""
    """Where its file was last seen: within the workspace, if that is where it lies."""
    title: str = ""
    slug: str | None = None
    date: datetime | None = None
    listing: Listing | None = None
    """The model's, so that the same text is described the same way at every target."""
    described: str = ""
    """A hash of that text."""


def read(ctx: ConductorContext, task: str) -> Kept:
    with suppress(ValidationError):
        return Kept.model_validate_json(ctx.mind.read(task, FILE) or "{}")
    return Kept()


def keep(ctx: ConductorContext, task: str, **changes: Any) -> None:
    kept = read(ctx, task).model_copy(update=changes)
    ctx.mind.write(task, FILE, kept.model_dump_json(indent=2) + "\n", keep=False)


def find_task(ctx: ConductorContext, article: Path) -> str | None:
    """The one in its front matter; else one filed for this file, or for it before it moved."""
    text = read_text(article)
    if named := ctx.mind.task(str(frontmatter.split(text)[0].get("task", ""))):
        return named.id
    moved, title = None, fold(_title(text, article))
    for task in ctx.mind.tasks():
        if (kept := read(ctx, task.id)).article:
            file = task.folder.parents[2] / kept.article
            if file == article:
                return task.id
            if fold(kept.title) == title and not file.exists():
                moved = task.id
    return moved


def open_task(ctx: ConductorContext, article: Path) -> str:
    """An article with no task gets one, and its file is not touched."""
    title = _title(read_text(article), article)
    # Named after the run, so that a resumed run files no second task.
    name = find_task(ctx, article) or f"{slugify(title, 40)}-{ctx.run[:6]}"
    task = ctx.mind.file_task(name, title, {"Type": "article", "Autonomy": "safe"}, "active")
    root = task.folder.parents[2]
    inside = article.is_relative_to(root)
    keep(ctx, task.id, title=title, article=str(article.relative_to(root) if inside else article))
    return task.id


def edition(ctx: ConductorContext, task: str, article: Path, text: str) -> Edition:
    kept, fields = read(ctx, task), frontmatter.split(text)[0]
    suffix = "-post" * (fields.get("format") == "post")
    wanted = slugify(str(fields.get("slug") or _title(text, article) + suffix))
    return Edition(
        id=task,
        slug=kept.slug or _unused(ctx, wanted),
        date=_stated_date(fields.get("date")) or kept.date or _now(),
        sources=_public(ctx, task, text),
        edited_brief=overclaims(text, _kept(ctx, text), ctx.settings.write.signature),
    )


def _kept(ctx: ConductorContext, text: str) -> list[KeptSource]:
    task = str(frontmatter.split(text)[0].get("task", ""))
    return [*ctx.mind.sources(task).values()] if ctx.mind.task(task) else []


def blank() -> Edition:
    return Edition(id="", slug="", date=_now())


def digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()


def _title(text: str, article: Path) -> str:
    fields = frontmatter.split(text)[0]
    own = None if "task" in fields else fields.get("title")
    return str(own or read_title(text) or fields.get("title") or article.stem)


def _unused(ctx: ConductorContext, slug: str) -> str:
    taken = {read(ctx, task.id).slug for task in ctx.mind.tasks()}
    names = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
    return next(name for name in names if name not in taken)


def _now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)


def _stated_date(value: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        value = datetime.fromisoformat(value) if isinstance(value, str) else value
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _public(ctx: ConductorContext, task: str, text: str) -> dict[str, KeptSource]:
    ids = set(SOURCE_ID.findall(text))
    cited = [source for source in ctx.mind.sources(task).values() if source.id in ids]
    notes = [source for source in cited if source.kind == "note"]
    standing = ctx.memory.standing([note.origin for note in notes]) if notes else {}
    return {
        source.id: source
        for source in cited
        if source.kind == "web"
        or (standing.get(source.origin) == "public" and (source.public or _is_there(ctx, source)))
    }


def _is_there(ctx: ConductorContext, source: KeptSource) -> bool:
    """What was kept while a note was private may be shown only if the note still says it."""
    passages = ctx.memory.search(source.text[:500], mode="lexical").passages
    now = ((each.source, each.title, each.text) for each in passages if not each.stale)
    return (source.origin, source.title, source.text) in now
