"""What must not leave: credentials, and the paths of this user's own folders."""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from organism.disk.pictures import covers, local_pictures
from organism.errors import InputError
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject, red, yellow
from organism.text import frontmatter
from organism.text.credentials import credentials, secret_variables
from organism.text.links import Link, rewrite

_ABSOLUTE = re.compile(r"/[^/\n]{1,255}/|:\\")
_IN_ANOTHER_PATH = re.compile(r"(?:/(?!file\Z)[\w.:-]+|[.~}])\Z")
_SOURCE = "The cited source"
_REST = r"(?![\w-]|\.\w)(?:[/\\][^\s\"'`<>()\[\]]*)?"


def secrets(subject: Subject) -> Iterator[Reason]:
    known = secret_variables(os.environ)
    for place, text in _leaving(subject):
        for found in credentials(text, known):
            name = _name("secret", text[found.start : found.end])
            if _allowed(subject, name):
                continue
            where = _where(place, text, found.start)
            mend = (
                f"{_remove(place)}, and revoke it if it was shared. If it is none, {_allow(name)}"
            )
            if found.certain:
                yield red("secrets", f"{where} holds {found.kind} ({name}).", mend)
            else:
                yield yellow("secrets", f"{where} seems to hold {found.kind} ({name}).", mend)


def paths(subject: Subject) -> Iterator[Reason]:
    texts = list(_leaving(subject))
    if subject.file:
        texts[0] = "", _without_pictures(subject.text, subject.file)
    if not any(_ABSOLUTE.search(text) for _, text in texts):
        return  # Listing the notes' folders walks them all.
    seen: set[tuple[str, int]] = set()
    for whose, folder in _own_folders(subject):
        for place, text in texts:
            for found in _mentions(folder, text):
                path = found[0].rstrip(".,;:")
                name = _name("path", path)
                if (place, found.start()) not in seen and not _allowed(subject, name):
                    seen.add((place, found.start()))
                    message = f"{_where(place, text, found.start())} names {whose}: {path}"
                    mend = f"{_remove(place)}. If it may be public, {_allow(name)}"
                    yield red("paths", message, mend)


def _leaving(subject: Subject) -> Iterator[tuple[str, str]]:
    """Each text that a delivery can carry, with its name. The article itself has none."""
    yield "", subject.text
    if subject.order:
        yield "The description", subject.order.description
        yield "A tag", "\n".join(subject.order.tags)
    if not subject.file:
        return
    for address, content in local_pictures(subject.text, subject.file).items():
        if address.lower().endswith(".svg"):
            yield f"The picture {Path(address).name}", content.decode(errors="replace")
    kept = subject.sources.kept if subject.sources else {}
    cited = [kept[id] for id in subject.cited if id in kept]
    unsure = [source.origin for source in cited if source.kind == "note" and not source.public]
    standing = subject.memory().standing(unsure) if unsure else {}
    for source in cited:
        if source.public or standing.get(source.origin) == "public":
            yield f"{_SOURCE} “{source.title}” (src:{source.id})", source.text


def _without_pictures(text: str, article: Path) -> str:
    """A picture that travels gets a new name, so the address that shows it stays behind."""
    travelling, lines = local_pictures(text, article), text.split("\n")
    fields, _, first = frontmatter.split(text)
    for address in travelling.keys() & covers(fields).values():
        lines[: first - 1] = [line.replace(address, "") for line in lines[: first - 1]]
    text = "\n".join(lines)

    def unnamed(link: Link) -> str | None:
        if link.shows and link.address in travelling:
            return "".join(text[link.start : link.end].rsplit(link.address, 1))
        return None

    return rewrite(text, unnamed)


def _own_folders(subject: Subject) -> Iterator[tuple[str, Path]]:
    """Memory last, so that an index that will not open hides neither of the others."""
    yield "your workspace", subject.workspace.root
    for home in {Path.home(), Path.home().resolve()}:
        yield "your home folder", home
    for folder in subject.memory().folders():
        yield "your notes", folder.path


def _mentions(folder: Path, text: str) -> Iterator[re.Match[str]]:
    if len(folder.parts) < 2:
        return
    spellings = {str(folder), folder.as_posix(), quote(folder.as_posix(), safe="/:")}
    spellings.add(str(folder).replace("\\", "\\\\").replace(" ", "\\ "))
    start = f"(?:{'|'.join(map(re.escape, sorted(spellings)))})"
    if len(folder.parts) == 2:  # On its own, /root or /app is a word that any article may use.
        start = rf"(?<!\w){start}(?=[/\\][\w.])"
    for found in re.finditer(start + _REST, text):
        if not _IN_ANOTHER_PATH.search(text[max(0, found.start() - 100) : found.start()]):
            yield found


def _where(place: str, text: str, offset: int) -> str:
    line = text.count("\n", 0, offset) + 1
    return place or f"Line {line}"


def _name(kind: str, match: str) -> str:
    """Names the match without repeating it, so that brain.toml can be shared."""
    return f"{kind}-{sha256(match.encode(errors='replace')).hexdigest()[:10]}"


def _allowed(subject: Subject, name: str) -> bool:
    try:
        return name in subject.workspace.settings.vitals.allow
    except InputError:
        return False  # Broken settings are another check's finding, and must not hide this one.


def _remove(place: str) -> str:
    return "Stop citing that source" if place.startswith(_SOURCE) else "Remove it"


def _allow(name: str) -> str:
    return f'add "{name}" to `allow` under [vitals] in brain.toml.'


CHECKS: list[Check] = [secrets, paths]
