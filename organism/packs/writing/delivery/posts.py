"""Turn any Markdown article into the Post that may leave."""

import re
from itertools import pairwise
from typing import Any

from organism.disk.attached import KEEP_METADATA
from organism.disk.pictures import covers
from organism.errors import InputError
from organism.order import Cargo
from organism.packs.writing.delivery import references
from organism.packs.writing.delivery.app_marks import (
    as_outlined,
    plain_markdown,
    without_controls,
    without_page_properties,
)
from organism.packs.writing.delivery.attachments import Attachments, wikilink_text
from organism.packs.writing.delivery.protocol import Edition, Post, Preview
from organism.packs.writing.delivery.unused import without_unused
from organism.packs.writing.text.brief_label import labelled_as_edited
from organism.packs.writing.text.citations import without_own_marks
from organism.packs.writing.text.fields import fields_of
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text.analysis import language
from organism.text.hidden import without_comments
from organism.text.links import rewrite
from organism.text.markdown import Block, blocks, plain, prose
from organism.text.quotes import fold

_CARRIED = (
    "title",
    "deck",
    "subtitle",
    "description",
    "tags",
    "lang",
    "slug",
    "task",
    KEEP_METADATA,
)
_WRITES_OWN = ("format", "profile", "kind")
_NOT_STYLING = re.compile(r"(?<!\\)<(?!/?(?:a|b|i|em|strong|code|span|sub|sup|small|br|img)\b)")


def compose(cargo: Cargo, edition: Edition) -> Preview:
    article = cargo.order.article
    if article is None:
        raise InputError("The order names no article.", "Set its `article`.")
    text = unwrapped(cargo.text)
    fields = fields_of(text, article)
    body = without_own_marks(_uncommented(without_controls(text)))
    body = labelled_as_edited(body) if edition.edited_brief else body
    body, properties = without_page_properties(body)
    title, deck, body = _top(body, {"title": properties.get("title"), **fields})
    attachments = Attachments(cargo)
    # Embeds first: an embedded article has citations too, which name its notes.
    body, citations, withheld = references.publishable(attachments.embed(body), edition.sources)
    body, unused = without_unused(body)
    body, notices = plain_markdown(body)
    body = _tidy(as_outlined(attachments.settle(body)))
    if not body.strip():
        raise InputError(f"{article} has no text to publish.", "Write some under its title.")
    local = covers(fields)
    taken = [attachments.take(address) for address in dict.fromkeys(local.values())]
    own = {*_CARRIED, *local, *(_WRITES_OWN if "task" in fields else ())}
    for name in (naming := [each for each in cargo.attached.naming if each not in own]):
        notices.append(f"Left out `{name}` of the front matter: it names a note that is kept out.")
    own.update(naming)
    post = Post(
        id=edition.id,
        slug=edition.slug,
        date=edition.date,
        title=title or " ".join(re.split(r"[-_\s]+", shown_line(article.stem))),
        headline=bool(title or _has_sections(body)) and fields.get("format") != "post",
        deck=deck,
        description=cargo.order.description,
        tags=cargo.order.tags,
        language=shown_line(fields.get("lang")) or language(plain(body)),
        fields={name: _unlinked(value) for name, value in fields.items() if name not in own},
        body=body,
        citations=citations,
        pictures=attachments.pictures,
        cover=next(filter(None, taken), None),
    )
    notices = list(dict.fromkeys([*attachments.notices, *unused, *notices]))
    return Preview(post=post, withheld=withheld, notices=notices)


def _has_sections(body: str) -> bool:
    """If so it is a note that its file's name heads, and no post that opens on its first line."""
    return any(first.level and then.kind != "footnote" for first, then in pairwise(blocks(body)))


def _uncommented(text: str) -> str:
    """A line that held only a comment goes whole, so that it splits no paragraph or table."""
    pairs = zip(text.split("\n"), without_comments(text).split("\n"), strict=False)
    return "\n".join(
        now if now == was else now.rstrip() for was, now in pairs if now.strip() or not was.strip()
    )


def _top(body: str, fields: dict[str, Any]) -> tuple[str, str, str]:
    """The title, the deck, and the body without them."""
    title = shown_line(fields.get("title"))
    deck = shown_line(fields.get("deck") or fields.get("subtitle"))
    lines, parsed = body.split("\n"), [block for block in blocks(body) if block.text or block.level]
    if not parsed or parsed[0].depth:
        return title, deck, body
    # A chapter may open with `##`, which is its title if nothing else ranks as high.
    alone = not title and sum(0 < block.level <= 2 for block in parsed) == 1
    if parsed[0].level != 1 and not (parsed[0].level == 2 and alone):
        return title, deck, body
    heading = _heading(parsed[0], lines)
    # Beside a person's own `title`, a different `#` heading opens a section.
    if title and "task" not in fields and fold(title) not in (fold(heading), fold(parsed[0].text)):
        return title, deck, body
    top = parsed[:1]
    later = next((block.level for block in parsed[2:] if 0 < block.level <= 3), None)
    opens = [block.level for block in parsed[:2]] == [1, 3]
    if not deck and opens and (later != 3 or "task" in fields):
        top, deck = parsed[:2], _heading(parsed[1], lines)
    for block in reversed(top):
        del lines[block.lines[0] - 1 : block.lines[1]]
    return heading or title, deck, "\n".join(lines)


def _heading(block: Block, lines: list[str]) -> str:
    """Its text, in which something like `<script>` is a word and not a tag."""
    source = "\n".join(lines[block.lines[0] - 1 : block.lines[1]])
    for found in reversed([*_NOT_STYLING.finditer(prose(source))]):
        source = f"{source[: found.start()]}\\{source[found.start() :]}"
    return plain(_unlinked(source))


def shown_line(value: object) -> str:
    """A value of the front matter, as a reader gets it."""
    return " ".join(_unlinked(str(value or "")).split())


def _unlinked(value: Any) -> Any:
    """A value of the front matter, without its comments and with its links as text."""
    if isinstance(value, dict):
        return {_unlinked(name): _unlinked(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_unlinked(each) for each in value]
    if isinstance(value, str):
        value = without_comments(without_controls(value))
        return rewrite(value, lambda link: wikilink_text(link) if link.form == "wiki" else None)
    return value


def _tidy(body: str) -> str:
    """Close the gaps that removals left, outside code."""
    code = {n for b in blocks(body) if b.kind == "code" for n in range(b.lines[0] - 1, b.lines[1])}
    lines = body.split("\n")
    kept = (
        line
        for n, line in enumerate(lines)
        if n in code or line.strip() or (n and lines[n - 1].strip())
    )
    return "\n".join(kept).strip("\n") + "\n"
