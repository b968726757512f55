"""What is about to be sent, noted first, since a delivery that is cut off leaves no receipt."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from organism.disk.files import write_atomic
from organism.record import Record
from organism.text.slug import slugify
from organism.workspace import Workspace


class Sent(Record):
    slug: str = ""
    texts: list[str] = []
    """Any of these may be at the target, and is ours."""


class Journal:
    def __init__(self, root: Path, target: str) -> None:
        self._folder = Workspace(root).state.parent / "sent" / slugify(target)

    def read(self, post: str) -> Sent:
        with suppress(FileNotFoundError, ValueError):
            return Sent.model_validate_json(self._file(post).read_bytes())
        return Sent()

    def announce(self, post: str, text: str, slug: str = "") -> None:
        texts = dict.fromkeys([*self.read(post).texts, text])
        write_atomic(self._file(post), Sent(slug=slug, texts=[*texts]).model_dump_json())

    def settle(self, post: str, text: str, slug: str = "") -> None:
        """The target is known to hold this text, and so none of the others."""
        write_atomic(self._file(post), Sent(slug=slug, texts=[text]).model_dump_json())

    def _file(self, post: str) -> Path:
        return self._folder / f"{key(post)}.json"


def key(post: str) -> str:
    return sha256(post.encode()).hexdigest()[:16]
