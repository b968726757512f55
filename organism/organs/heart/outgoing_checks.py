"""Check all that a file or an order would carry out for credentials and private paths."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from organism.disk.attached import Attached, attached
from organism.disk.linked_files import LinkedFiles
from organism.disk.pictures import covers
from organism.organs.heart.leaks import Leaks
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject
from organism.text import frontmatter
from organism.text.links import Link, rewrite
from organism.text.privacy import Private, open_fields, says_public


def secrets(subject: Subject) -> Iterator[Reason]:
    return Leaks(subject._workspace, subject.memory).secrets(_leaving(subject))


def paths(subject: Subject) -> Iterator[Reason]:
    texts = _leaving(subject)
    if subject.file:
        texts[""] = _without_pictures(subject.text, _attached(subject).pictures)
    return Leaks(subject._workspace, subject.memory).paths(texts)


def attachments(subject: Subject) -> Iterator[Reason]:
    """A name that could mean either of two files is the person's to settle."""
    for address, why in _attached(subject).ambiguous.items():
        message = f"{Path(address).name} would be left out: {why}."
        yield Reason.yellow("attachments", message, "Write its folder before its name.")


def privacy(subject: Subject) -> Iterator[Reason]:
    """The file that would leave may be a note itself, with a mark of its own."""
    if not subject.file or not subject.order:
        return
    name = subject.file.name
    try:
        stated = says_public(open_fields(frontmatter.rejoined(subject.text)))
    except Private as why:
        yield Reason.red("privacy", f"{name} may not leave. {why}", "Take its `private` mark off.")
        return
    if stated is False:
        yield Reason.yellow("privacy", f"{name} says that it is not public.", "Correct that mark.")
    elif LinkedFiles(subject._workspace, subject.file).is_excluded(subject.file):
        yield Reason.yellow("privacy", f"{name} is one of your excluded notes.", "Move it out.")


@lru_cache(1)
def _attached(subject: Subject) -> Attached:
    return attached(subject.text, subject.file, subject._workspace) if subject.file else Attached()


def _leaving(subject: Subject) -> dict[str, str]:
    texts = {"": subject.text}
    if order := subject.order:
        texts |= {"The description": order.description, "A tag": "\n".join(order.tags)}
        texts["The payload"] = "\n".join(_lines(order.payload))
    found = _attached(subject)
    for address, text in found.notes.items():
        texts[f"The embedded note {address}"] = _without_pictures(text, found.pictures)
    for address, content in found.pictures.items():
        if address.lower().endswith(".svg"):
            name = f"The picture {Path(address).name}"
            texts[name] = texts.get(name, "") + content.decode(errors="replace")
    return texts


def _lines(value: object, key: str = "") -> Iterator[str]:
    """Each value after its key, and not as JSON, whose escapes would hide where a secret starts."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _lines(each, f"{name}: ")
    elif isinstance(value, list):
        for each in value:
            yield from _lines(each, key)
    else:
        yield f"{key}{value}"


def _without_pictures(text: str, travelling: dict[str, bytes]) -> str:
    """A picture that travels gets a new name, so the address that shows it stays behind."""
    lines = text.split("\n")
    fields, _, first = frontmatter.split(text)
    for address in travelling.keys() & covers(fields).values():
        lines[: first - 1] = [line.replace(address, "") for line in lines[: first - 1]]
    text = "\n".join(lines)

    def unnamed(link: Link) -> str | None:
        if link.shows and link.address in travelling:
            return "".join(text[link.start : link.end].rsplit(link.address, 1))
        return None

    return rewrite(text, unnamed)


CHECKS: list[Check] = [secrets, paths, attachments, privacy]
