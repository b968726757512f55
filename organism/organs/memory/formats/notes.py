"""Markdown notes, with their mdBook includes and embeds and block references filled in."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from organism.organs.memory.formats import block_ids, source
from organism.organs.memory.formats.document import Document, Unread
from organism.organs.memory.formats.kinds import MARKDOWN
from organism.text import _selections as selections
from organism.text import hidden, note
from organism.text.note._tags import ATTACHMENT
from organism.text.privacy import says_public

MAX_DEPTH = 5
MAX_INCLUDES = 1000
MAX_INCLUDED = 10_000_000

_INCLUDE = re.compile(r"(?<!\\)\{\{ ?#(?:include|rustdoc_include|playground)\s([^{}\n]*)\}\}")
_EMBED = re.compile(r"(?:\b(?:full|content|card|inline)-?){0,2}!\[\[([^\[\]\n]{1,500})\]\]")
_LOGSEQ_EMBED = re.compile(r"\{\{embed (\[\[[^\[\]\n]{1,500}\]\])\s*\}\}")
_REFERENCE = re.compile(rf"(\{{\{{embed )?(?<!\]\()\(\(({block_ids.ID})\)\)(?(1)\s*\}}\}})")
_MARGIN = re.compile(r"[ \t>]*(?:[-*+] +)?")
# Foam's generated definitions, definitions used as comments, and the bytes of an inline image.
_NEVER_SHOWN = re.compile(
    r"^\[//begin\]: .*(?:\n\[[^\[\]\n]+\]: .*)*+"
    r"|^\[(?://|//end|comment)\]: (?:#|<>).*"
    r"|(?<=;base64,)[A-Za-z0-9+/=]{200,}",
    re.MULTILINE,
)


def read(text: str, path: Path, root: Path, allowed: Callable[[Path], bool]) -> Document:
    fields = source.fields_of(text)
    folder = _Folder(root, allowed, _openness(fields))
    text = _uncommented(text)
    origins: list[int] = []
    if "{{" in text or "![[" in text or "((" in text:
        lines = folder.expand(text, (Path(os.path.realpath(path)),))
        text, origins = "\n".join(line for line, _ in lines), [origin for _, origin in lines]
    return Document(hidden.without_machinery(text), fields, origins, depends=tuple(folder.sought))


def _uncommented(text: str) -> str:
    text = hidden.without_comments(text)
    if "[//" in text or "[comment]" in text or ";base64," in text:
        return _NEVER_SHOWN.sub(lambda found: "\n" * found[0].count("\n"), text)
    return text


def _boxed(link: str, lines: list[str]) -> list[str]:
    """Embedded text as a callout, so that its headings govern nothing after it."""
    shown = note.parse("\n".join(lines), "embed").markdown.strip("\n").split("\n")
    return ["", f"> [!embed] {link}", *(f"> {row}" for row in shown), ""]


def _openness(fields: dict[str, Any]) -> int:
    return {False: 0, None: 1, True: 2}[says_public(fields)]


class _Folder:
    """The files that one note may draw on."""

    def __init__(self, root: Path, allowed: Callable[[Path], bool], openness: int) -> None:
        self.root, self.allowed, self.openness = Path(os.path.realpath(root)), allowed, openness
        self.sought: dict[Path, None] = {}
        self.count = self.size = 0

    def expand(self, text: str, chain: tuple[Path, ...]) -> list[tuple[str, int]]:
        """The lines with their origins. `chain` ends with the file that the text is from."""
        result: list[tuple[str, int]] = []
        masked: list[str] = []

        def is_code(number: int, column: int) -> bool:
            if not masked:
                masked.extend(hidden.prose(text).split("\n"))
            return masked[number - 1][column : column + 1] == " "

        for number, line in enumerate(text.split("\n"), 1):
            added: list[str] = []
            margin = found[0] if (found := _MARGIN.match(line)) else ""
            for found in reversed(list(_INCLUDE.finditer(line)) if "{{" in line else []):
                if not (body := self._include(found[1], chain)):
                    continue
                code = is_code(number, found.start())
                if code and "`" in line:
                    continue
                inline = len(body) == 1 and (code or found[0] != line[len(margin) :].rstrip())
                line = line[: found.start()] + (body[0] if inline else "") + line[found.end() :]
                if not inline:
                    added[:0] = body if code else ["", *body, ""]
            for found in reversed(list(_REFERENCE.finditer(line)) if "((" in line else []):
                if is_code(number, found.start()):
                    continue
                body, elsewhere = self._referred(found[2], text, chain)
                if found[1] and found[0] == line[len(margin) :].rstrip():
                    line, added = margin, _boxed("", body) if elsewhere else []
                elif words := block_ids.words(body):
                    line = line[: found.start()] + words + line[found.end() :]
            if (found := _LOGSEQ_EMBED.search(line)) and not is_code(number, found.start()):
                line = _LOGSEQ_EMBED.sub(r"!\1", line)
            for found in reversed(list(_EMBED.finditer(line)) if "![[" in line else []):
                name, _, part = found[1].partition("|")[0].strip(" \\").partition("#")
                attached = ATTACHMENT.search(name) or name.lower().endswith(".pdf")
                if attached or is_code(number, found.start()):
                    continue
                alone = found[0] == line[len(margin) :].rstrip()
                link = "" if alone else f"[[{found[1]}]]"
                line = line[: found.start()] + link + line[found.end() :]
                if alone and (body := self._embed(name, part, chain)):
                    added = _boxed(f"[[{name}]]", body)
            if not added or line[len(margin) :].strip():
                result.append((line, number))
            indent = re.sub(r"[-*+]", " ", margin)
            # What stood alone in a bullet takes that bullet.
            opening = 1 if added[:1] == [""] and not line[len(margin) :].strip() else -1
            for index, row in enumerate(added):
                result.append(((margin if index == opening else indent) + row, -number))
        return result

    def _include(self, argument: str, chain: tuple[Path, ...]) -> list[str]:
        self._count()
        name, _, part = argument.strip().partition(":")
        path = chain[-1].parent / re.sub(r"(?<=\.rs) .*", "", name)
        if not (opened := self._open(path, chain)):
            return []
        real, raw, shown = opened
        lines = [shown[index] for index in selections.mdbook(raw, part.strip())]
        return self._nested(lines, (*chain, real))

    def _embed(self, name: str, part: str, chain: tuple[Path, ...]) -> list[str]:
        self._count()
        if not name:
            return []
        name = name.lstrip("/") + ("" if name.lower().endswith(MARKDOWN) else ".md")
        here = chain[-1].parent
        places = [here / name, self.root / name, here / name.replace("/", "___")]
        if not any(map(os.path.isfile, places)):
            ending = f"/{name.casefold()}"
            named = self._notes.get(ending.rpartition("/")[2], [])
            places += [path for path in named if path.as_posix().casefold().endswith(ending)]
        for path in places:
            if opened := self._open(path, chain):
                return self._nested(selections.embedded(opened[2], part), (*chain, opened[0]))
            if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises on an overlong name.
                break
        return []

    def _referred(self, block_id: str, own: str, chain: tuple[Path, ...]) -> tuple[list[str], bool]:
        """The block with this id, and whether it is in another note."""
        self._count()
        if lines := block_ids.block(own.split("\n"), block_id):
            return lines, False
        for path in block_ids.files_with(block_id, self.root):
            opened = self._open(path, chain)
            if opened and (lines := block_ids.block(opened[2], block_id)):
                return self._nested(lines, (*chain, opened[0])), True
        return [], False

    def _count(self) -> None:
        self.count += 1
        if self.count > MAX_INCLUDES:
            raise Unread(f"It has over {MAX_INCLUDES:,} includes and embeds. Split it.")

    def _nested(self, lines: list[str], chain: tuple[Path, ...]) -> list[str]:
        text = "\n".join(lines).strip("\n")
        return [line for line, _ in self.expand(text, chain)] if text.strip() else []

    def _open(
        self, path: Path, chain: tuple[Path, ...]
    ) -> tuple[Path, list[str], list[str]] | None:
        """The real path, its lines, and its lines without comments; None if it may not be used."""
        named, real = Path(os.path.normpath(path)), Path(os.path.realpath(path))
        if real in chain or len(chain) > MAX_DEPTH or not real.is_relative_to(self.root):
            return None
        self.sought[real] = None
        dotted = any(part.startswith(".") for part in real.relative_to(self.root).parts)
        if dotted or not self.allowed(real):
            return None
        if named != real and named.is_relative_to(self.root) and not self.allowed(named):
            return None
        try:
            shown = text = source.text_of(source.load(real))
            if real.suffix.lower() in (*MARKDOWN, ".txt", ".html", ".htm"):
                # A note must not become public by being shown in one that is.
                stated = _openness(source.fields_of(text))
                if stated < self.openness and (not stated or real.suffix.lower() in MARKDOWN):
                    return None
                shown = _uncommented(text)
        except Unread:
            return None
        self.size += len(text)
        if self.size > MAX_INCLUDED:
            raise Unread(f"The files that it includes hold over {MAX_INCLUDED:,} characters.")
        return real, text.split("\n"), shown.split("\n")

    @cached_property
    def _notes(self) -> dict[str, list[Path]]:
        """The folder's Markdown files by name, since an embed need not say where one is."""
        named: dict[str, list[Path]] = {}
        for folder, folders, files in os.walk(self.root):
            folders[:] = sorted(n for n in folders if n[0] != "." and n != "node_modules")
            for name in files:
                if name.lower().endswith(MARKDOWN):
                    named.setdefault(name.casefold(), []).append(Path(folder, name))
        return named
