"""Text to paste into LinkedIn, whose API cannot make a draft, and its first comment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from organism.disk.files import read_text, write_atomic
from organism.order import Order
from organism.packs.writing.delivery.protocol import Edition, Post, Receipt
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.folder import unwritable
from organism.packs.writing.targets.options import Options
from organism.packs.writing.targets.portable import has_formulas
from organism.packs.writing.targets.sent import SendLog
from organism.packs.writing.text.pasting import POST_LIMIT, post_length, post_text
from organism.packs.writing.text.phrases import phrases
from organism.text.markdown import blocks

COMMENT_LIMIT = 1250


@dataclass(frozen=True)
class LinkedIn:
    outbox: Path
    journal: SendLog

    def problems(self) -> list[tuple[str, str]]:
        return unwritable(self.outbox)

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        memo = previous.memo if previous else {}
        sent = self.journal.read(post.id)
        found = (
            difference(read_text(file), memo.get(file.name), text)
            for file, text in self._files(post).items()
            if file.exists() and not sent.has(read_text(file))
        )
        return "\n".join(filter(None, found)) or None

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        files = self._files(post)
        for file, text in files.items():
            if text:
                self.journal.announce(post.id, text)
                write_atomic(file, text)
            else:
                file.unlink(missing_ok=True)
        written = [file for file, text in files.items() if text]
        notices = [f"Paste {file.name} as the first comment." for file in written[1:]]
        notices += self.cannot_show(post)
        memo = {file.name: text for file, text in files.items()}
        return Receipt(
            location=str(written[0]), state="local", memo=memo, notices=notices, files=written
        )

    def cannot_show(self, post: Post) -> list[str]:
        notices = []
        if (size := post_length(_text(post))) > POST_LIMIT:
            notices.append(
                f"It has {size:,} characters and LinkedIn takes {POST_LIMIT:,}, so this is only "
                "its opening. For a post of its own: brain write --from ARTICLE --format post"
            )
        if post_length(_sources(post)) > COMMENT_LIMIT:
            notices.append(f"A comment takes {COMMENT_LIMIT:,} characters: some sources are cut.")
        if post.pictures:
            notices.append("Pictures cannot be pasted. Attach them in LinkedIn.")
        if has_formulas(post):
            notices.append("LinkedIn draws no maths: formulas go as you typed them.")
        if any(block.kind == "table" for block in blocks(post.body)):
            notices.append("LinkedIn has no tables: each row goes as a line of text.")
        return notices

    def as_sent(self, post: Post, previous: Receipt | None) -> str:
        return "\nThe first comment:\n".join(filter(None, self._files(post).values()))

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        wanted = {file.name: text.encode() for file, text in self._files(post).items()}
        held = self._held(post.slug)
        return {name: content for name, content in held.items() if content != wanted[name]}

    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        return self._held(edition.slug)

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        for file in self._places(edition.slug):
            file.unlink(missing_ok=True)
        how = "Only the text to paste was removed. If you posted it, delete the post in LinkedIn."
        return Receipt(location=str(self.outbox), state="withdrawn", notices=[how])

    def _held(self, slug: str) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in self._places(slug) if file.exists()}

    def _places(self, slug: str) -> list[Path]:
        return [self.outbox / f"{slug}.{name}.txt" for name in ("linkedin", "linkedin-comment")]

    def _files(self, post: Post) -> dict[Path, str]:
        comment = _cut(_sources(post), COMMENT_LIMIT)
        texts = _cut(_text(post), POST_LIMIT) + "\n", comment and comment + "\n"
        return dict(zip(self._places(post.slug), texts, strict=True))


def target(order: Order, settings: dict[str, Any], workspace: Path) -> LinkedIn:
    Options.of(order.target, settings)
    return LinkedIn(workspace / "outbox", SendLog(workspace, order.target))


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
