"""What an article names on this machine: its pictures travel, and other links become text."""

import os
import re
from hashlib import sha256
from html import escape as escape_html
from pathlib import PurePosixPath
from urllib.parse import unquote

from organism.disk.attached import is_note
from organism.disk.pictures import picture_kind
from organism.order import Cargo
from organism.packs.writing.text.headings import MARGIN, under
from organism.text.links import Link, rewrite
from organism.text.markdown import blocks, escape
from organism.text.slug import slugify

_ON_DISK = re.compile(r"file:|obsidian:|vscode:|~|[A-Z]:[\\/]|/(?:home|Users)/|.*\.mdx?$", re.I)
_SIZE = re.compile(r"(?:^|\|)\d+(?:x\d+)?$")


class Attachments:
    def __init__(self, cargo: Cargo) -> None:
        self._cargo = cargo
        self.pictures: dict[str, bytes] = {}
        self.notices: list[str] = []

    def embed(self, body: str) -> str:
        """Put each embedded note's text in its place, if it is public."""
        headings = [block for block in blocks(body) if block.level] if "![[" in body else []

        def change(link: Link) -> str | None:
            if not (link.shows and is_note(link)):
                return None
            if (text := self._cargo.attached.notes.get(link.address)) is None:
                self._leave_out(link.address)
                return ""
            before = body[body.rfind("\n", 0, link.start) + 1 : link.start]
            margin = re.sub(r"[^\s>]", " ", found[0]) if (found := MARGIN.match(before)) else ""
            line = body.count("\n", 0, link.start) + 1
            section = next((each.level for each in reversed(headings) if each.lines[0] < line), 1)
            # Its footnotes are defined, and its block ids end lines, only if it stands apart.
            lines = [
                *([] if len(margin) == len(before) else ["", ""]),
                *under(section, self.embed(text)).split("\n"),
            ]
            return f"\n{margin}".join([*lines, "", ""])

        return rewrite(body, change)

    def settle(self, body: str) -> str:
        # Pictures first, since one may stand inside a link.
        body = rewrite(body, lambda link: self._picture(link) if link.shows else None)
        return rewrite(body, lambda link: None if link.shows else self._link(link))

    def take(self, address: str) -> str | None:
        """The name under which this picture travels, if it can."""
        if content := self._cargo.pictures.get(address):
            name = picture_name(_name(address), content)
            self.pictures[name] = content
            return name
        self._leave_out(address)
        return None

    def _leave_out(self, address: str) -> None:
        why = self._cargo.attached.refused.get(address, "it is missing")
        self.notices.append(f"Left out {_name(address)}: {why}.")

    def _picture(self, link: Link) -> str | None:
        if not link.local:
            return None
        if link.form == "definition" or not (name := self.take(link.address)):
            return ""
        if link.form == "markdown":
            return f"![{link.text}]({f'{name} {link.title}'.strip()})"
        alt = _SIZE.sub("", link.text)
        if link.form == "tag":
            return f'<img src="{name}" alt="{escape_html(alt)}">'
        return f"![{escape(alt).replace('[', '(').replace(']', ')')}]({name})"

    def _link(self, link: Link) -> str | None:
        if link.form == "wiki":
            return escape(wikilink_text(link))
        path = unquote(link.address.partition("#")[0])
        article = self._cargo.order.article
        # Unlike `Path.is_file`, this does not raise for an address too long to name a file.
        is_file = article and os.path.isfile(article.parent / path)  # noqa: PTH113
        if not link.local or not (_ON_DISK.match(path) or is_file):
            return None
        if link.form != "definition":
            self.notices.append(f"The link to {_name(path)}, a file of yours, became plain text.")
        return "<a>" if link.form == "tag" else link.text


def wikilink_text(link: Link) -> str:
    note, _, heading = link.address.split("#^")[0].partition("#")
    parts = [note.rpartition("/")[2].removesuffix(".md"), *heading.split("#")]
    return link.text or " > ".join(filter(None, parts))


def picture_name(name: str, content: bytes) -> str:
    """Flat, ASCII, and different for different content."""
    stem = slugify(PurePosixPath(name).stem, 40).encode("ascii", "ignore").decode().strip("-")
    digest = sha256(content).hexdigest()[:8]
    return f"{stem.removesuffix(f'-{digest}') or 'picture'}-{digest}.{picture_kind(content)}"


def without_prompts(body: str) -> str:
    return rewrite(body, lambda link: "" if link.address.startswith("image:") else None)


def _name(address: str) -> str:
    return re.split(r"[/\\]", unquote(address))[-1]
