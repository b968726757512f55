"""Each format's house layout, and the writer's instructions and voice, which outrank it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from organism.packs.writing.text.article import BRIEF
from organism.packs.writing.text.pasting import POST_LIMIT, post_length, post_text
from organism.packs.writing.text.piece import Finding, Piece, Severity, count_words
from organism.packs.writing.text.requirements import Requirements
from organism.text.quotes import fold

if TYPE_CHECKING:
    from organism.packs.writing.voice.profiles import Profile

__all__ = ["FOLD", "POST_LIMIT", "check_layout", "post_length", "post_text"]

FOLD = 140
_WIDE_FOLD = 210
_TITLE_WORDS = 6
_SHORT_PIECE = 250
_MARKUP = re.compile(r"^ {0,3}#{1,6} |^\s*:::|!\[|\*\*\S|\]\(|^\s*\|.*\|\s*$")
_PARTS = {"three-parts": "headings"}
_ADVICE = ("deck", "three-parts", "title-length")
_NOUNS = {"titled": "titles", "deck": "decks", "code": "code blocks", "bullets": "list items"}


def check_layout(
    piece: Piece,
    format: str | None,
    asked: Requirements | None = None,
    words: int | None = None,
    voice: "Profile | None" = None,
) -> list[Finding]:
    """`words` is the guideline's length. An extractive brief is excused from the house layout."""
    asked = asked or Requirements()
    if not piece.blocks and not piece.figures:
        return [Finding("empty", "high", "There is no text.", 1)]
    found = list(_instructions(piece, format, asked))
    if format == "post" and (size := post_length(post_text(piece.text))) > POST_LIMIT:
        comment = f"It is {size:,} characters as pasted, and LinkedIn takes {POST_LIMIT:,}. Cut it."
        found.append(Finding("post-length", "high", comment, piece.first_line))
    if piece.fields.get("kind") == BRIEF:
        return found
    if words and not asked.sets_length:
        found += _length(piece, words, format)
    if format == "post":
        found += _post(piece, asked)
    elif format:
        if not piece.title and not asked.refuses("titled"):
            found.append(_at(piece, piece.first_line, "title", "medium", "Open with `# Title`."))
        found += _devices(piece)
        house = _article(piece, asked) if format == "article" else _docs(piece, asked)
        found += _yielding(house, voice) if voice else house
    return found


def _yielding(house: Iterator[Finding], voice: "Profile") -> Iterator[Finding]:
    """Code cannot read every way of describing a shape, so an author's own is never forced."""
    for finding in house:
        if _PARTS.get(finding.rule, finding.rule) not in voice.without:
            advice = voice.own and finding.rule in _ADVICE
            yield replace(finding, severity="low") if advice else finding


def _at(piece: Piece, line: int, rule: str, severity: Severity, comment: str) -> Finding:
    sentence = next((s for s in piece.sentences if s.lines[0] <= line <= s.lines[1]), None)
    location = piece.locate(sentence) if sentence else f"line {line}"
    quote = sentence.text if sentence and sentence.kind != "table" else piece.shown(line)
    return Finding(rule, severity, comment, line, quote[:160], location)


def _instructions(piece: Piece, format: str | None, asked: Requirements) -> Iterator[Finding]:
    for name, span in asked.counts.items():
        lines = piece.counts.get(name, [])
        count = len(lines)
        if name == "characters":
            count = post_length(
                post_text(piece.text if format == "post" else "\n".join(piece.lines))
            )
        if span.holds(count) or (name == "titled" and format == "post"):
            continue
        wanted = "no" if span.most == 0 else str(span)
        comment = f"The instructions ask for {wanted} {_NOUNS.get(name, name)}; it has {count:,}."
        rule = f"instructions-{'title' if name == 'titled' else name}"
        if span.most is not None and lines[span.most :] and name not in ("words", "sentences"):
            yield _at(piece, lines[span.most], rule, "high", comment)
        else:
            yield Finding(rule, "high", comment, piece.first_line)
    title = piece.title.text if piece.title else str(piece.fields.get("title", ""))
    if asked.title and fold(title).rstrip(".,") != fold(asked.title).rstrip(".,"):
        comment = f'The instructions give the title "{asked.title}".'
        yield _at(piece, piece.first_line, "instructions-title", "high", comment)


def _length(piece: Piece, words: int, format: str | None) -> Iterator[Finding]:
    count = len(piece.counts["words"])
    comment = f"It has {count:,} words, and the guideline says about {words:,}."
    if count > words * 1.35:
        yield Finding("length", "medium", f"{comment} Cut what matters least.", piece.first_line)
    elif count < words * 0.65 and (format != "post" or words * 7 < POST_LIMIT):
        # Thin research makes a short piece, and a forced revision would only pad it.
        severity: Severity = "medium" if count < words * 0.5 else "low"
        yield Finding("length", severity, f"{comment} Add only what is sourced.", piece.first_line)


def _devices(piece: Piece) -> Iterator[Finding]:
    for callout in piece.callouts:
        if callout.kind not in ("note", "tip", "warn"):
            comment = "A callout is `:::note`, `:::tip` or `:::warn`."
            yield _at(piece, callout.first, "callout-kind", "medium", comment)
        if callout.last is None:
            yield _at(piece, callout.first, "callout-open", "high", "Close it with a `:::` line.")
    for figure in piece.figures:
        if not figure.alt:
            yield _at(piece, figure.line, "figure-alt", "medium", "Say what it shows, as alt text.")
        if figure.target in ("", "image:"):
            comment = "Describe the scene after `image:`."
            yield _at(piece, figure.line, "figure-prompt", "medium", comment)
    for heading in piece.headings:
        if heading.level == 1 and piece.title:
            yield _at(piece, heading.lines[0], "title", "medium", "Only the title takes one `#`.")


def _article(piece: Piece, asked: Requirements) -> Iterator[Finding]:
    top = piece.first_line
    if piece.title and not asked.title and (size := len(piece.title.text.split())) > _TITLE_WORDS:
        comment = f"The title has {size} words. Aim for {_TITLE_WORDS} at most."
        yield _at(piece, top, "title-length", "medium" if size > 8 else "low", comment)
    shaped = bool(asked.counts.keys() & {"paragraphs", "sentences"})
    shaped |= "bullets" in asked.counts and not asked.refuses("bullets")
    characters = asked.counts.get("characters")
    shaped |= 0 < (asked.words or 0) < _SHORT_PIECE or bool(characters and characters.most)
    bare_top = shaped or asked.headings is False or "deck" in asked.counts
    if piece.title and not piece.deck and not bare_top:
        yield _at(piece, top, "deck", "medium", "Put a one-line `###` deck under the title.")
    if shaped:
        return
    sections = [heading for heading in piece.headings if heading.level == 2]
    if "headings" not in asked.counts:
        if len(sections) < 2:
            comment = (
                "Give it three parts: an opening, then a body and a close under `##` headings."
            )
            long = len(piece.counts["words"]) >= _SHORT_PIECE
            yield Finding("three-parts", "medium" if long else "low", comment, top)
        elif not any(block.lines < sections[0].lines for block in piece.paragraphs):
            comment = "Set out the problem in an opening before the first section."
            yield _at(piece, sections[0].lines[0], "three-parts", "medium", comment)
    for name, most in (("callouts", 3), ("figures", 3)):
        lines = piece.counts[name]
        if name in asked.counts:
            continue
        if not lines:
            yield Finding(name, "low", f"It has no {name}. Add one if it would help.", top)
        elif len(lines) > max(most, len(piece.counts["words"]) // 250):
            yield _at(
                piece, lines[most], name, "low", f"With {len(lines)} {name}, none stands out."
            )


def _docs(piece: Piece, asked: Requirements) -> Iterator[Finding]:
    if asked.counts.keys() & {"paragraphs", "sentences", "bullets"}:
        return
    steps = [b for b in piece.blocks if b.kind == "item" and b.label[:1].isdigit()]
    if not steps and not any(re.match(r"(?:\w+ )?\d", h.text) for h in piece.headings):
        yield Finding("steps", "medium", "Give the task as numbered steps.", piece.first_line)
    elif steps and not any(block.lines < steps[0].lines for block in piece.paragraphs):
        comment = "Before the steps, say what they achieve and what they need."
        yield _at(piece, steps[0].lines[0], "docs-opening", "medium", comment)


def _post(piece: Piece, asked: Requirements) -> Iterator[Finding]:
    wanted = {
        n
        for name, span in asked.counts.items()
        if span.least
        for n in piece.counts.get(name, [])
        if name in ("headings", "figures", "callouts", "tables", "titled")
    }
    marked = [n for n, line in enumerate(piece.masked, 1) if _MARKUP.search(line)]
    if marked := [line for line in marked if line not in wanted]:
        comment = "A post is plain text: no headings, bold, links, tables, callouts or figures."
        yield _at(piece, marked[0], "post-markup", "medium", comment)
    hook = next((s for s in piece.sentences if s.kind != "heading"), None)
    if hook and len(hook.text) > FOLD:
        comment = f"The hook takes {len(hook.text)} characters, and a phone folds near {FOLD}."
        severity: Severity = "medium" if len(hook.text) > _WIDE_FOLD else "low"
        yield _at(piece, hook.lines[0], "hook", severity, comment)
    if "hashtags" not in asked.counts and len(tags := piece.counts["hashtags"]) > 3:
        yield _at(piece, tags[3], "hashtags", "low", f"Keep three of the {len(tags)} hashtags.")
    if "paragraphs" not in asked.counts:
        for block in piece.paragraphs:
            if count_words(block.text) > 80:
                comment = "On a phone this is a wall of text. Split it."
                yield _at(piece, block.lines[0], "post-paragraph", "low", comment)
