"""The pictures and embedded notes that would leave with an article, and those that may not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from organism.disk import pictures
from organism.disk.files import read_text
from organism.disk.linked_files import Ambiguous, Excluded, LinkedFiles, LinkRefused, NotPublic
from organism.errors import InputError
from organism.privacy import may_leave
from organism.text import _selections, frontmatter
from organism.text.hidden import prose, without_comments
from organism.text.links import Link, links, rewrite
from organism.text.privacy import flag
from organism.workspace import Workspace

KEEP_METADATA = "keep_metadata"
_DEEPEST, _MOST_EMBEDS = 5, 200
_NOT_A_NOTE = re.compile(r"\.(?!md\Z)[A-Za-z][A-Za-z0-9]{1,9}\Z")
_MARK = re.compile(r"\[\^([^\]\s]{1,30})\]")


@dataclass
class Attached:
    """Each by the address that the article, or a note in it, gives."""

    pictures: dict[str, bytes] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    """Markdown. Its own embeds and pictures have addresses that are in here too."""
    refused: dict[str, LinkRefused] = field(default_factory=dict)
    naming: list[str] = field(default_factory=list)
    """The fields of the front matter that link to a note that is private or excluded."""

    @property
    def ambiguous(self) -> dict[str, LinkRefused]:
        return {name: why for name, why in self.refused.items() if isinstance(why, Ambiguous)}


def attached(text: str, article: Path, workspace: Workspace) -> Attached:
    fields = frontmatter.split(text)[0]
    reader = _Reader(LinkedFiles(workspace, article), bool(flag(fields.get(KEEP_METADATA))))
    for address in pictures.covers(fields).values():
        reader.take(address, address, (article,), is_note=False)
    for link in links(without_comments(text)):
        if link.shows and link.local:
            reader.take(link.address, link.address, (article,), is_note=is_note(link))
    for name, value in fields.items():
        if any(reader.is_withheld(note, article) for note in _linked_notes(value)):
            reader.found.naming.append(name)
    return reader.found


def _linked_notes(value: object) -> Iterator[str]:
    match value:
        case [[str(name)]]:  # YAML reads a bare `[[note]]` as nested lists.
            yield from _linked_notes(f"[[{name}]]")
        case str() if "[[" in value:
            wiki = (link for link in links(without_comments(value)) if link.form == "wiki")
            yield from (link.address.partition("#")[0].strip() for link in wiki)
        case list() | dict():
            for each in value.values() if isinstance(value, dict) else value:
                yield from _linked_notes(each)


def is_note(link: Link) -> bool:
    return link.form == "wiki" and not _NOT_A_NOTE.search(link.address.partition("#")[0].strip())


class _Reader:
    def __init__(self, files: LinkedFiles, keep_metadata: bool) -> None:
        self._files, self._keep_metadata = files, keep_metadata
        self._embeds = 0
        self.found = Attached()

    def take(self, key: str, address: str, chain: tuple[Path, ...], *, is_note: bool) -> None:
        """`chain` is the article, then each note down to the one that has the address."""
        if key in self.found.pictures or key in self.found.notes:
            return
        try:
            if is_note:
                self.found.notes[key] = self._note(address, chain)
            else:
                self.found.pictures[key] = self._picture(address, chain[-1])
        except LinkRefused as why:
            self.found.refused[key] = why
        except (OSError, ValueError, RuntimeError):
            self.found.refused[key] = LinkRefused("it cannot be read")

    def is_withheld(self, name: str, origin: Path) -> bool:
        try:
            path = self._files.find(f"{name.removesuffix('.md')}.md", origin, is_note=True)
            return self._files.privacy(path, read_text(path)) == "withheld"
        except (LinkRefused, InputError, OSError, ValueError, RuntimeError) as why:
            return isinstance(why, Excluded)

    def _picture(self, address: str, origin: Path) -> bytes:
        reasons = []
        for name in filter(pictures.is_named_as_one, pictures.file_names(address)):
            try:
                path = self._files.find(name, origin)
            except LinkRefused as why:
                reasons.append(why)
                continue
            if content := pictures.read(path, keep_metadata=self._keep_metadata):
                return content
        raise reasons[0] if reasons else LinkRefused(f"it is not {pictures.FIT}")

    def _note(self, address: str, chain: tuple[Path, ...]) -> str:
        name, _, part = (each.strip() for each in address.partition("#"))
        self._embeds += 1
        if len(chain) > _DEEPEST or self._embeds > _MOST_EMBEDS:
            raise LinkRefused(f"only {_MOST_EMBEDS} embeds, {_DEEPEST} deep, are followed")
        path = chain[-1]
        if name:
            path = self._files.find(f"{name.removesuffix('.md')}.md", path, is_note=True)
        if not part and path in map(Path.resolve, chain):
            raise LinkRefused("it embeds itself")
        try:
            text = read_text(path)
        except InputError as error:
            raise LinkRefused("it is not text") from error
        is_the_article = path.resolve() == chain[0].resolve()
        if not (is_the_article or may_leave(self._files.privacy(path, text), "target")):
            raise NotPublic("it is a note that is not public")
        whole = without_comments(text)
        if not (body := "\n".join(_selections.embedded(whole.split("\n"), part)).strip()):
            raise LinkRefused("the note has no such part" if part else "the note is empty")
        own = f"embed-{self._embeds}"
        body = _with_footnotes(body, whole, own)

        def readdress(link: Link) -> str | None:
            if not (link.shows and link.local) or link.form == "definition":
                return None
            key = f"{own}/{link.address}"
            self.take(key, link.address, (*chain, path), is_note=is_note(link))
            return f"![[{key}|{link.text}]]" if link.form == "wiki" else f"![{link.text}](<{key}>)"

        return rewrite(body, readdress)


def _with_footnotes(part: str, whole: str, prefix: str) -> str:
    """Under labels of their own, or the note's `[^1]` would cite the article's first source."""
    masked = prose(part)
    for label in dict.fromkeys(_MARK.findall(masked)):
        defined = re.search(rf"(?m)^\[\^{re.escape(label)}\]:.*(?:\n[ \t]+\S.*)*", whole)
        if defined and defined[0] not in part:
            part += f"\n\n{defined[0]}"
    masked = prose(part)
    return _MARK.sub(lambda m: m[0] if masked[m.start()] == " " else f"[^{prefix}-{m[1]}]", part)
