"""An article that its author has marked as a draft, on its way to where readers would get it."""

from collections.abc import Iterator

from organism import Reason, Subject
from organism.packs.writing.checks.article import examined
from organism.packs.writing.delivery import deliveries
from organism.packs.writing.delivery.identity import Article, identify
from organism.packs.writing.targets.site.archive import is_site
from organism.text.privacy import flag


def draft(subject: Subject) -> Iterator[Reason]:
    """Other targets make a draft of it, or keep the mark in its front matter."""
    if not (subject.file and subject.order):
        return
    said = {str(name).lower(): value for name, value in examined(subject).fields.items()}
    if not (flag(said.get("draft")) or said.get("published") is False):
        return
    mind, target = subject.mind(), subject.order.target
    if is_site(target, subject.settings):
        why = f"{target} has no drafts: it would be listed like any other post"
    else:
        task = identify(mind, Article(subject.file, subject.text)).task
        earlier = deliveries.read(mind, task).get(target) if task and mind.task(task) else None
        if not earlier or earlier.receipt.state != "live":
            return
        why = f"its post at {target} is live"
    mark = "draft: true" if flag(said.get("draft")) else "published: false"
    message = f"{subject.file.name} is marked as a draft, and {why}."
    yield Reason.yellow(
        "draft", message, f"Take `{mark}` out of its front matter once it is ready."
    )
