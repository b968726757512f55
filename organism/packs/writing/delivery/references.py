"""An article's citations as they may be published: public sources only, by title and quote."""

import re
from collections.abc import Mapping
from itertools import count, takewhile

from organism.errors import InputError
from organism.packs.writing.delivery.protocol import Citation
from organism.packs.writing.text.article import bare
from organism.packs.writing.text.citations import (
    SOURCE_ID,
    KeptSource,
    definitions,
    marks,
    relabel,
    without_marks,
)
from organism.packs.writing.text.phrases import PHRASES
from organism.text.analysis import language, terms
from organism.text.markdown import escape, plain, prose
from organism.text.sentences import sentences

_QUOTE_CHARACTERS = 400
_DEFINITION = re.compile(r"[\s>]*\[\^([^\]\s]{1,40})\]:")
_WEB = re.compile(r"(.*), <(https?://[^\s<>]+)>[^<>]*", re.DOTALL)
_HEADINGS = {bare(each.references) for each in PHRASES.values()} | {"sources", "notes"}


def publishable(
    body: str, public: Mapping[str, KeptSource]
) -> tuple[str, dict[str, Citation], int]:
    """The body, its citations by their new labels, and how many were left out."""
    lines = body.split("\n")
    cited = [note for note in definitions(body) if note.source]
    used = list(dict.fromkeys(mark[1] for mark in marks(body)))
    said = [each for each in sentences(body) if each.citations] if cited else []
    named: dict[str, Citation | None] = {}
    for note in cited:
        claims = [each.text for each in said if note.label in each.citations]
        named.setdefault(note.label, _citation(" ".join(note.text.split()), claims, public))
    kept = {label: citation for label in used if (citation := named.get(label))}
    asides = {note.label for note in definitions(body)} | {*used}
    free = (str(n) for n in count(1) if str(n) in named or str(n) not in asides)
    numbers = dict(zip(kept, free, strict=False))
    citations = {numbers[label]: citation for label, citation in kept.items()}

    gone = {n for note in cited for n in range(note.lines[0] - 1, note.lines[1])}
    parsed = {note.lines[0] - 1 for note in definitions(body)}
    for n, masked in enumerate(prose(body).split("\n")):
        # The parser takes it for running text, which would carry the note's path to readers.
        stray = n not in parsed and _DEFINITION.match(masked)
        if stray and SOURCE_ID.search(" ".join(takewhile(str.strip, lines[n:]))):
            cause = f"The citation [^{stray[1]}] is indented into the text above it."
            raise InputError(cause, "Start its line at the margin.")
    if cited and not kept:
        gone |= _emptied_heading(lines, gone)
    place = cited[-1].lines[0] - 1 if cited else len(lines)
    before, after = (
        "\n".join(lines[n] for n in part if n not in gone)
        for part in (range(place), range(place, len(lines)))
    )
    private = named.keys() - kept.keys()
    before, after = (
        relabel(without_marks(part, lambda label: label in private), numbers)
        for part in (before, after)
    )
    notes = "\n".join(f"[^{label}]: {_footnote(each)}" for label, each in citations.items())
    parts = [before.rstrip("\n"), notes, after.lstrip("\n")]
    return "\n\n".join(filter(None, parts)), citations, len(private & {*used})


def _citation(text: str, claims: list[str], public: Mapping[str, KeptSource]) -> Citation | None:
    if source := public.get(SOURCE_ID.findall(text)[-1]):
        url = source.origin if source.kind == "web" else None
        return Citation(title=source.title, quote=_quote(source.text, claims), url=url)
    web = _WEB.fullmatch(text)
    return Citation(title=plain(web[1]), url=web[2]) if web else None


def _quote(source: str, claims: list[str]) -> str:
    """The source's sentence that is nearest to each claim, as many as fit."""
    pool = [each.text for each in sentences(source) if each.kind != "heading"]
    code = language(source)
    stems = [set(terms(text, code)) for text in pool]
    chosen: set[int] = set()
    for claim in claims:
        wanted = set(terms(claim, code))
        overlap = [len(wanted & each) / (len(wanted | each) or 1) for each in stems]
        if any(overlap):
            more = chosen | {overlap.index(max(overlap))}
            if not chosen or sum(len(pool[n]) for n in more) <= _QUOTE_CHARACTERS:
                chosen = more
    quote = " ".join(pool[n] + " …" * (n + 1 not in chosen) for n in sorted(chosen))
    quote = quote.removesuffix(" …")
    return quote if len(quote) < 1.5 * _QUOTE_CHARACTERS else f"{quote[:_QUOTE_CHARACTERS]}…"


def _footnote(citation: Citation) -> str:
    text = escape(citation.title)
    text += f": “{escape(citation.quote)}”" if citation.quote else ""
    return f"{text} <{citation.url}>" if citation.url else text


def _emptied_heading(lines: list[str], gone: set[int]) -> set[int]:
    left = [n for n, line in enumerate(lines) if line.strip() and n not in gone]
    above = next((n for n in reversed(left) if n < max(gone)), None)
    below = next((lines[n] for n in left if n > max(gone)), "")
    if above is None or _DEFINITION.match(below) or not lines[above].startswith("#"):
        return set()
    ends = not below or below.startswith(("#", "---"))
    return {above} if ends or bare(lines[above].strip("# ")) in _HEADINGS else set()
