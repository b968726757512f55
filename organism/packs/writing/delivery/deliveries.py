"""A task's `deliveries.json`: what went where. Git does not ignore it."""

from contextlib import suppress
from datetime import datetime
from hashlib import sha256

from pydantic import RootModel, ValidationError

from organism import InputError, Mind, MindView, Order, Record, read_text
from organism.packs.writing.delivery import editions
from organism.packs.writing.delivery.protocol import PostState, Receipt
from organism.packs.writing.text.unwrapping import unwrapped
from organism.text import frontmatter
from organism.text.hidden import without_comments
from organism.text.slug import slugify

FILE = "deliveries.json"


class Delivery(Record):
    receipt: Receipt
    slug: str
    date: datetime
    """Of the article's first delivery."""
    order: Order
    digest: str = ""
    """Of the article's text as it was delivered. 0.1.0 kept none."""
    attached: list[str] = []
    """The addresses of the embedded notes and the pictures that went with it."""

    def changed(self, text: str | None) -> bool | None:
        return self.digest != digest(text) if self.digest and text is not None else None


class Published(Record):
    """How a task's post stands at one target."""

    target: str
    state: PostState
    location: str
    address: str | None
    """Where a browser can open it, if it is on the web."""
    changed: bool | None
    """Whether the article has been edited since. None if that cannot be told."""


def read(mind: MindView, task: str) -> dict[str, Delivery]:
    """The latest delivery to each target, by the target's name."""
    try:
        text = mind.read(task, FILE) or "{}"
        return RootModel[dict[str, Delivery]].model_validate_json(text).root
    except ValidationError as error:
        mend = "Restore it, or delete it: a post that is then found at a target is asked about."
        raise InputError(f"{FILE} of the task {task} cannot be read.", mend) from error


def write(mind: Mind, task: str, delivery: Delivery) -> None:
    deliveries = RootModel[dict[str, Delivery]](
        read(mind, task) | {delivery.order.target: delivery}
    )
    mind.write(task, FILE, deliveries.model_dump_json(indent=2) + "\n", keep=False)


def keep_as_delivered(mind: Mind, task: str, target: str, text: str) -> None:
    """What a post took from the notes, for as long as it is out. Git ignores this copy.

    There is none without kept sources, by which a backup tells what to cut from it.
    """
    text = unwrapped(text)
    named = str(frontmatter.split(text)[0].get("task") or "")
    if named and mind.task(named) and mind.sources(named):
        copy = frontmatter.join({"task": named}, without_comments(text))
        mind.write(task, _copy(target), copy, keep=False)
    elif as_delivered(mind, task, target):
        mind.write(task, _copy(target), "", keep=False)


def as_delivered(mind: MindView, task: str, target: str) -> str | None:
    return mind.read(task, _copy(target))


def _copy(target: str) -> str:
    return f"delivered/{slugify(target)}.md"


def still_out(mind: MindView, task: str) -> list[str]:
    """The targets that have the task's post."""
    return [name for name, each in read(mind, task).items() if each.receipt.state != "withdrawn"]


def of_others(mind: MindView, task: str | None, target: str) -> list[Receipt]:
    found = []
    for other in editions.task_ids(mind):
        with suppress(InputError):  # Reported when that task is published.
            if other != task and (delivery := read(mind, other).get(target)):
                found.append(delivery.receipt)
    return found


def forget(mind: Mind, task: str) -> None:
    """For a task whose post has become another's."""
    mind.write(task, FILE, "{}\n", keep=False)


def published(mind: MindView, task: str) -> list[Published]:
    file = editions.current_article(mind, task)
    text = read_text(file) if file else None
    return [
        Published(
            target=target,
            state=each.receipt.state,
            location=each.receipt.location,
            address=address(each.receipt),
            changed=each.changed(text),
        )
        for target, each in read(mind, task).items()
    ]


def address(receipt: Receipt) -> str | None:
    found = receipt.address or receipt.location
    on_the_web = found.startswith(("https://", "http://"))
    return found if on_the_web and receipt.state != "withdrawn" else None


def digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()
