"""What is about to be sent, noted first, since a delivery that is cut off leaves no receipt."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from organism.disk.files import write_atomic
from organism.packs.writing.targets.drift import digest
from organism.record import Record
from organism.text.slug import slugify
from organism.workspace import Workspace


class Sent(Record):
    slug: str = ""
    digests: list[str] = []
    """Of texts that may be at the target. Not the texts, which may turn private."""
    texts: list[str] = []
    """As 0.1.0 kept them."""

    def has(self, text: str) -> bool:
        return digest(text) in self.every

    def only(self, text: str) -> bool:
        return {*self.every} <= {digest(text)}

    @property
    def every(self) -> list[str]:
        return [*self.digests, *map(digest, self.texts)]


class SendLog:
    def __init__(self, root: Path, target: str) -> None:
        self._folder = Workspace(root).state.parent / "sent" / slugify(target)

    def read(self, post: str) -> Sent:
        with suppress(FileNotFoundError, ValueError):
            return Sent.model_validate_json(self._file(post).read_bytes())
        return Sent()

    def announce(self, post: str, text: str, slug: str = "") -> None:
        digests = dict.fromkeys([*self.read(post).every, digest(text)])
        write_atomic(self._file(post), Sent(slug=slug, digests=[*digests]).model_dump_json())

    def settle(self, post: str, text: str, slug: str = "") -> None:
        """The target is known to hold this text, and so none of the others."""
        write_atomic(self._file(post), Sent(slug=slug, digests=[digest(text)]).model_dump_json())

    def _file(self, post: str) -> Path:
        return self._folder / f"{key(post)}.json"


def key(post: str) -> str:
    return sha256(post.encode()).hexdigest()[:16]
