"""The description and tags that list a post: the author's, else the model's, else by rules."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from organism import ConductorContext, ModelError, Prompt, Record, render
from organism.packs.writing.delivery.protocol import Post
from organism.packs.writing.text.piece import Piece
from organism.text.analysis import is_spaced, terms, words
from organism.text.markdown import plain

LIMIT = 160
_TAGS = 3
_PROMPTS = Path(__file__).parent / "prompts"


class Listing(Record):
    description: str = ""
    tags: list[str] = []


def stated(fields: dict[str, Any]) -> dict[str, Any]:
    """What the front matter says. `tags: []` asks for none."""
    found: dict[str, Any] = {}
    if description := fields.get("description") or fields.get("summary"):
        found["description"] = " ".join(str(description).split())
    if (tags := fields.get("tags")) is not None:
        if not isinstance(tags, list):
            tags = str(tags).split("," if "," in str(tags) else None)
        cleaned = (" ".join(str(tag).split()).lstrip("#") for tag in tags if tag is not None)
        found["tags"] = list(dict.fromkeys(filter(None, cleaned)))
    return found


def by_model(post: Post, ctx: ConductorContext) -> Listing | None:
    """It reads the post, which holds nothing that stays private."""
    system = render(_PROMPTS / "listing.md", limit=LIMIT)
    empty = Prompt(system, render(_PROMPTS / "article.md", text=""))
    room = min(ctx.model.room(empty) // 2, 24_000)
    whole = "\n\n".join([post.title, post.deck, plain(post.body)])
    user = render(_PROMPTS / "article.md", text=whole.encode()[:room].decode(errors="ignore"))
    try:
        written = ctx.model.structured(
            Prompt(system, user, label="listing", effort="low"), Listing, check=_fits
        )
    except ModelError as error:
        ctx.status(f"Describing it by rules instead. {error.cause}")
        return None
    return Listing(**stated(written.model_dump()))


def by_rules(post: Post) -> Listing:
    piece = Piece(post.body)
    running = {id(block) for block in piece.paragraphs}
    opening = [each.text for each in piece.sentences if id(piece.blocks[each.block]) in running]
    first, *rest = opening or [post.deck or post.title]
    if rest and len(first) + len(rest[0]) < LIMIT:
        first = f"{first} {rest[0]}"
    if len(first) > LIMIT:
        first = post.deck or re.sub(r"[\s,;:]+\S{0,30}$", "", first[: LIMIT - 1]) + "…"
    return Listing(description=first, tags=_subjects(post, piece))


def _subjects(post: Post, piece: Piece) -> list[str]:
    """The words of the title and the headings to which the text returns most."""
    code = post.language.partition("-")[0].lower()
    counts = Counter(terms(" ".join(each.text for each in piece.sentences), code))
    scores: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for weight, text in [(3, post.title), *((1, each.text) for each in piece.headings)]:
        for word in words(text):
            stems = terms(word, code) if is_spaced(word) and word.isalpha() else []
            if (
                len(word) > 2
                and stems
                and stems[0] not in spelled
                and counts[stems[0]] * weight > 4
            ):
                spelled[stems[0]], scores[stems[0]] = word, counts[stems[0]] * weight
    return [spelled[stem] for stem, _ in scores.most_common(_TAGS)]


def _fits(listing: Listing) -> None:
    if not 0 < len(listing.description.strip()) <= LIMIT * 1.5:
        raise ValueError(f"The description must have from 1 to {LIMIT} characters.")
    if len(listing.tags) > 4 or any(len(tag) > 30 for tag in listing.tags):
        raise ValueError("Give at most four short tags.")
