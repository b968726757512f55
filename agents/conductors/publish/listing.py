"""The description and tags that list a post: the author's, else the model's, else by rules."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from organism import ConductorContext, ModelError, Prompt, render
from organism.packs.writing.delivery.deliveries import Delivery
from organism.packs.writing.delivery.editions import Kept, Listing
from organism.packs.writing.delivery.identity import Article
from organism.packs.writing.delivery.posts import shown_line
from organism.packs.writing.delivery.protocol import Post
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.grounding.evidence import Evidence
from organism.packs.writing.text.piece import Piece
from organism.text.analysis import is_spaced, terms, words
from organism.text.markdown import plain
from organism.text.quotes import fold
from organism.text.sentences import sentences

from ...faculties.vitals.contract import VitalsRequest

LIMIT = 160
_TAGS = 3
_PROMPTS = Path(__file__).parent / "prompts"


@dataclass(frozen=True)
class Described:
    listing: Listing
    said: str = ""
    """Who wrote what the author did not."""
    kept: Kept = field(default_factory=Kept)
    """The part that the author did not write, for the next delivery."""
    is_new: bool = False

    @property
    def to_keep(self) -> dict[str, Any]:
        names = ("listing", "by_model", "rests_on") if self.kept.listing else ()
        return {name: getattr(self.kept, name) for name in names}


def recall(kept: Kept, made: dict[str, Delivery]) -> Kept:
    """0.1.0 kept what rules wrote only in the order that it delivered."""
    if kept.listing or not (order := next((each.order for each in made.values()), None)):
        return kept
    listing = Listing(description=order.description, tags=order.tags)
    return Kept(listing=listing, by_model=False, rests_on=words(" ".join(order.tags)))


def describe(
    ctx: ConductorContext, article: Article, post: Post, kept: Kept, *, ask_model: bool
) -> Described:
    """What was written for an earlier delivery stays, for as long as the post bears it out."""
    own = stated(article.fields)
    if own.keys() == Listing.model_fields.keys():
        return Described(Listing(**own))
    held = _still_true(ctx, kept, post)
    if {*own, *held} == Listing.model_fields.keys():
        written, by_model, is_new = Listing(**held), kept.by_model, False
    else:
        # A RED article may hold a credential, so not even the model is shown it.
        may = ask_model and ctx.model.available
        fit = may and ctx.consult(VitalsRequest(article=article.file)).favourable()
        fresh = _by_model(post, ctx) if fit else None
        written, is_new = (fresh or by_rules(post)).model_copy(update=held), True
        by_model = kept.by_model if "description" in held else fresh is not None
    said = "by the model" if by_model else "by rules"
    if is_new and not ask_model and ctx.model.available:
        said += ", until the model is asked"
    used = {*words(" ".join([written.description, *written.tags]))} & {*words(_whole(post))}
    kept = Kept(listing=written, by_model=by_model, rests_on=sorted(used))
    return Described(written.model_copy(update=own), said, kept, is_new)


def stated(fields: dict[str, Any]) -> dict[str, Any]:
    """What the front matter says. `tags: []` asks for none."""
    found: dict[str, Any] = {}
    if description := shown_line(fields.get("description") or fields.get("summary") or ""):
        found["description"] = description
    if (tags := fields.get("tags")) is not None:
        if not isinstance(tags, list):
            tags = shown_line(tags).split("," if "," in shown_line(tags) else None)
        cleaned = (shown_line(str(tag)).lstrip("#") for tag in tags if tag is not None)
        found["tags"] = list(dict.fromkeys(filter(None, cleaned)))
    return found


def _by_model(post: Post, ctx: ConductorContext) -> Listing | None:
    """It reads the post, which holds nothing that stays private."""
    system = render(_PROMPTS / "listing.md", limit=LIMIT)
    empty = Prompt(system, render(_PROMPTS / "article.md", text=""))
    room = min(ctx.model.room(empty) // 2, 24_000)
    whole = _whole(post)
    user = render(_PROMPTS / "article.md", text=whole.encode()[:room].decode(errors="ignore"))
    try:
        prompt = Prompt(system, user, label="listing", effort="low")
        written = ctx.model.structured(prompt, Listing, check=partial(_fits, ctx, post))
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


def _still_true(ctx: ConductorContext, kept: Kept, post: Post) -> dict[str, Any]:
    """A word that was cut from the article, perhaps for being private, leaves the listing too."""
    if not kept.listing:
        return {}
    whole, description = _whole(post), kept.listing.description
    gone = {*kept.rests_on} - {*words(whole)}
    held: dict[str, Any] = {}
    tags = [tag for tag in kept.listing.tags if gone.isdisjoint(words(tag))]
    if tags or not kept.listing.tags:
        held["tags"] = tags
    if kept.by_model:
        true = gone.isdisjoint(words(description)) and not _objections(ctx, description, post)
    else:
        true = fold(description.removesuffix("…")) in fold(" ".join(whole.split()))
    return held | ({"description": description} if true and description else {})


def _objections(ctx: ConductorContext, description: str, post: Post) -> list[str]:
    """What it gets wrong, or has backwards. A summary is loose, so a lesser doubt is let pass."""
    evidence, checker = Evidence(post.body, (post.title, post.deck)), Checker(ctx)
    judged = (checker.against(each.text, evidence) for each in sentences(description))
    return [why for each in judged if _is_wrong(each) for why in each.reasons]


def _is_wrong(judged: Judged) -> bool:
    odds = judged.support.odds if judged.support else None
    return judged.verdict == "unsupported" or bool(odds and odds.contradicted >= 0.5)


def _whole(post: Post) -> str:
    return "\n\n".join([post.title, post.deck, plain(post.body)])


def _fits(ctx: ConductorContext, post: Post, listing: Listing) -> None:
    if not 0 < len(listing.description.strip()) <= LIMIT * 1.5:
        raise ValueError(f"The description must have from 1 to {LIMIT} characters.")
    if objections := _objections(ctx, listing.description, post):
        raise ValueError(f"The description says what the article does not. {' '.join(objections)}")
    if len(listing.tags) > 4 or any(len(tag) > 30 for tag in listing.tags):
        raise ValueError("Give at most four short tags.")
