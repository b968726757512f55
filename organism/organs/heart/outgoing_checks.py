"""Check all that a file or an order would carry out for credentials and private paths."""

from collections.abc import Iterator
from pathlib import Path

from organism.disk.pictures import covers, local_pictures
from organism.organs.heart.leaks import Leaks
from organism.organs.heart.protocol import Reason
from organism.organs.heart.subject import Check, Subject
from organism.text import frontmatter
from organism.text.links import Link, rewrite


def secrets(subject: Subject) -> Iterator[Reason]:
    return Leaks(subject._workspace, subject.memory).secrets(_leaving(subject))


def paths(subject: Subject) -> Iterator[Reason]:
    texts = _leaving(subject)
    if subject.file:
        texts[""] = _without_pictures(subject.text, subject.file)
    return Leaks(subject._workspace, subject.memory).paths(texts)


def _leaving(subject: Subject) -> dict[str, str]:
    texts = {"": subject.text}
    if order := subject.order:
        texts |= {"The description": order.description, "A tag": "\n".join(order.tags)}
        texts["The payload"] = "\n".join(_lines(order.payload))
    pictures = local_pictures(subject.text, subject.file) if subject.file else {}
    for address, content in pictures.items():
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


CHECKS: list[Check] = [secrets, paths]
