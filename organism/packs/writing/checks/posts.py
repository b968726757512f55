"""Check the posts that are out against how the notes that they took from are kept now."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from organism import InputError, Reason, Subject, read_text
from organism.disk.attached import attached
from organism.disk.linked_files import Excluded, NotPublic
from organism.packs.writing.checks.article import ExaminedArticle
from organism.packs.writing.checks.privacy import taken_back
from organism.packs.writing.delivery import deliveries, editions
from organism.packs.writing.targets.site.archive import Archive, is_site
from organism.text import frontmatter
from organism.text.privacy import Private, open_fields
from organism.workspace import Workspace

_NESTED = re.compile(r"^embed-\d+/")


def posts(subject: Subject) -> Iterator[Reason]:
    """A site's build would render them again, and a declared command may well upload them."""
    mind, order = subject.mind(), subject.order
    renders = order.target if order and order.target not in subject.settings.commands else None
    for task in editions.task_ids(mind):
        with suppress(InputError):  # The `sources` check reports a task that cannot be read.
            made = deliveries.read(mind, task)
            file = editions.file_of(mind, editions.read(mind, task))
            for target, delivery in made.items():
                if file and renders in (None, target) and _is_out(subject, delivery):
                    for message in dict.fromkeys(_held(subject, task, file, delivery)):
                        yield _reason(message, file, target, certain=bool(renders))


def _reason(message: str, file: Path, target: str, *, certain: bool) -> Reason:
    withdraw = shlex.join(["brain", "publish", str(file), "--to", target, "--withdraw"])
    mend = f"Publish it again without that, or run `{withdraw}`."
    level = Reason.red if certain else Reason.yellow
    return level("privacy", f"{file.name} is published. {message}", mend)


def _is_out(subject: Subject, delivery: deliveries.Delivery) -> bool:
    """For a build, only a site's posts count. One may be put back, or deleted, by hand."""
    if is_site(target := delivery.order.target, subject.settings):
        return Archive.of(subject.mind().locate("workspace:"), target).has(delivery.slug)
    return not subject.order and delivery.receipt.state != "withdrawn"


def _held(subject: Subject, task: str, file: Path, delivery: deliveries.Delivery) -> Iterator[str]:
    """By what was delivered: to mend the article, or to delete it, changes no post."""
    mind, now = subject.mind(), read_text(file) if file.is_file() else ""
    then = deliveries.as_delivered(mind, task, delivery.order.target)
    own = replace(subject, order=None, file=file, text=then or now)
    yield from taken_back(ExaminedArticle(own), subject.memory)
    try:
        open_fields(frontmatter.rejoined(now))
    except Private as why:
        yield str(why)
    went = {_NESTED.sub("", each) for each in delivery.attached}
    links = "\n\n".join(f"![[{each}]]" for each in delivery.attached if not _NESTED.match(each))
    found = attached(links, file, Workspace(mind.locate("workspace:"))).refused if links else {}
    for address, refusal in found.items():
        if isinstance(refusal, Excluded | NotPublic) and (name := _NESTED.sub("", address)) in went:
            yield f"It shows {name}, which may no longer leave: {refusal}."
