"""Text to paste into LinkedIn, whose API cannot make a draft, and its first comment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from organism.disk.files import read_text, write_atomic
from organism.order import Order
from organism.packs.writing.delivery.protocol import Post, Receipt
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.folder import unwritable
from organism.packs.writing.targets.options import Options
from organism.packs.writing.text.pasting import POST_LIMIT, post_length, post_text
from organism.packs.writing.text.phrases import phrases
from organism.text.markdown import blocks

COMMENT_LIMIT = 1250


@dataclass(frozen=True)
class LinkedIn:
    outbox: Path

    def problems(self) -> list[tuple[str, str]]:
        return unwritable(self.outbox)

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        memo = previous.memo if previous else {}
        found = (
            difference(read_text(file), memo.get(file.name), text)
            for file, text in self._files(post).items()
            if file.exists()
        )
        return "\n".join(filter(None, found)) or None

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        files = self._files(post)
        for file, text in files.items():
            if text:
                write_atomic(file, text)
            else:
                file.unlink(missing_ok=True)
        written = [file for file, text in files.items() if text]
        notices = [f"Paste {file.name} as the first comment." for file in written[1:]]
        if (size := post_length(_text(post))) > POST_LIMIT:
            notices.append(
                f"It has {size:,} characters and LinkedIn takes {POST_LIMIT:,}, so this is only "
                "its opening. For a post of its own: brain write --from ARTICLE --format post"
            )
        if post_length(_sources(post)) > COMMENT_LIMIT:
            notices.append(f"A comment takes {COMMENT_LIMIT:,} characters: some sources are cut.")
        if post.pictures:
            notices.append("Pictures cannot be pasted. Attach them in LinkedIn.")
        memo = {file.name: text for file, text in files.items()}
        return Receipt(
            location=str(written[0]), state="local", memo=memo, notices=notices, files=written
        )

    def _files(self, post: Post) -> dict[Path, str]:
        comment = _cut(_sources(post), COMMENT_LIMIT)
        return {
            self.outbox / f"{post.slug}.linkedin.txt": _cut(_text(post), POST_LIMIT) + "\n",
            self.outbox / f"{post.slug}.linkedin-comment.txt": comment and comment + "\n",
        }


def target(order: Order, settings: dict[str, Any], workspace: Path) -> LinkedIn:
    Options.of(order.target, settings)
    return LinkedIn(workspace / "outbox")


def _text(post: Post) -> str:
    # The leading word keeps a body that opens with a rule from being read as front matter.
    body = post_text(f"x\n\n{post.body}")[1:].strip("\n")
    return "\n\n".join(filter(None, [post.title * post.headline, post.deck, body]))


def _sources(post: Post) -> str:
    named = [" ".join(filter(None, [each.title, each.url])) for each in post.citations.values()]
    notes = (block for block in blocks(post.body) if block.kind == "footnote")
    named += [note.text for note in notes if note.label not in post.citations]
    lines = [f"• {each}" for each in dict.fromkeys(named)]
    return "\n".join([phrases(post.language).references, *lines]).strip() if lines else ""


def _cut(text: str, limit: int) -> str:
    """End at the last whole paragraph, line or word that fits with a final line break."""
    if post_length(text) <= limit:
        return text
    fits = text.encode("utf-16-le")[: 2 * (limit - 3)].decode("utf-16-le", "ignore")
    for gap in (".\n\n", "\n", " "):
        if (end := fits.rfind(gap)) > len(fits) // 2:
            return fits[: end + 1].rstrip() + " …"
    return fits + "…"
