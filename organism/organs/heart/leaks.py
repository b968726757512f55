"""What must not leave: credentials, and the paths of this user's own folders."""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from organism.disk.pictures import local_pictures
from organism.errors import InputError
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject, red, yellow
from organism.text.credentials import credentials, secret_variables
from organism.text.markdown import prose

_ABSOLUTE = re.compile(r"/[^/\n]{1,255}/|:\\")
_IN_ANOTHER_PATH = re.compile(r"(?:/(?!file\Z)[\w.:-]+|[.~}])\Z")
_REST = r"(?![\w-]|\.\w)(?:[/\\][^\s\"'`<>()\[\]]*)?"


def secrets(subject: Subject) -> Iterator[Reason]:
    known = secret_variables(os.environ)
    for place, text in _leaving(subject):
        for found in credentials(text, known):
            name = _name("secret", text[found.start : found.end])
            if _allowed(subject, name):
                continue
            where = _where(place, text, found.start)
            mend = f"Remove it, and revoke it if it has been shared. If it is none, {_allow(name)}"
            if found.certain:
                yield red("secrets", f"{where} holds {found.kind} ({name}).", mend)
            else:
                yield yellow("secrets", f"{where} seems to hold {found.kind} ({name}).", mend)


def paths(subject: Subject) -> Iterator[Reason]:
    texts = [
        (place, _without_pictures(text, subject.file) if not place and subject.file else text)
        for place, text in _leaving(subject)
    ]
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
                    yield red("paths", message, f"Remove it. If it may be public, {_allow(name)}")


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
    listed = subject.sources.listed if subject.sources else {}
    for source in (listed[id] for id in subject.cited if id in listed):
        if source.public:
            yield f"The passage of “{source.title}” in research.md", source.text


def _without_pictures(text: str, article: Path) -> str:
    """A picture that travels gets a new name, so the address that shows it stays behind."""
    for address in local_pictures(text, article):
        shown = re.compile(rf"(?:!\[[^\[\]]*\]\(\s*<?|src=[\"']|!\[\[)({re.escape(address)})")
        for found in shown.finditer(prose(text)):
            text = text[: found.start(1)] + " " * len(address) + text[found.end(1) :]
    return text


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


def _allow(name: str) -> str:
    return f'add "{name}" to `allow` under [vitals] in brain.toml.'


CHECKS: list[Check] = [secrets, paths]
