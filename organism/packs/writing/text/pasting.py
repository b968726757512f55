"""A post as the plain text that is pasted into LinkedIn, and its length there."""

from organism.packs.writing.text.article import bare
from organism.packs.writing.text.phrases import PHRASES
from organism.packs.writing.text.piece import blocks_without_devices
from organism.text import frontmatter
from organism.text.markdown import Block, prose
from organism.text.quotes import fold

POST_LIMIT = 3000
_REFERENCES = {fold(each.references) for each in PHRASES.values()}


def post_text(article: str) -> str:
    """A post as it will be pasted: no front matter, marks, references or Markdown."""
    body = frontmatter.split(article)[1]
    parsed = blocks_without_devices(body.split("\n"), prose(body).split("\n"))
    parts, listing = [], False
    for block, following in zip(parsed, [*parsed[1:], None], strict=False):
        heads_notes = following is not None and following.kind == "footnote"
        if block.kind == "footnote" or (heads_notes and bare(block.text) in _REFERENCES):
            continue
        if text := _pasted(block):
            parts += ["\n" if listing and block.kind == "item" else "\n\n", text]
            listing = block.kind == "item"
    return "".join(parts[1:])


def post_length(text: str) -> int:
    """In UTF-16 units, as a browser counts: most emoji are two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _pasted(block: Block) -> str:
    if block.kind in ("code", "table") or not block.rendered:
        return block.text
    shown, parts = block.rendered[0], []
    for run, following in zip(shown.runs, [*shown.runs[1:], None], strict=False):
        text = shown.text[run.start : run.end]
        parts.append("\n" if text == " " and run.start in shown.breaks else text)
        ends_link = run.link and (following is None or following.link != run.link)
        if ends_link and str(run.link).startswith("http") and str(run.link) not in shown.text:
            parts.append(f" ({run.link})")
    marker = f"{block.label} " if block.label[:1].isdigit() else "• " if block.label else ""
    return marker + "".join(parts).strip()
