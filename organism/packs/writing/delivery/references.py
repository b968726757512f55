"""An article's citations as they may be published: public sources only, by title and quote."""

import re
from collections.abc import Iterator, Mapping
from itertools import count

from organism.packs.writing.delivery.protocol import Citation
from organism.packs.writing.text.article import bare
from organism.packs.writing.text.citations import (
    SOURCE_ID,
    KeptSource,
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
_ENDS_DEFINITION = re.compile(r"[\s>]*$| {0,3}(?:#{1,6} |---|```|~~~|:::)")
_WEB = re.compile(r"(.*), <(https?://[^\s<>]+)>[^<>]*", re.DOTALL)
_HEADINGS = {bare(each.references) for each in PHRASES.values()} | {"sources", "notes"}


def publishable(
    body: str, public: Mapping[str, KeptSource]
) -> tuple[str, dict[str, Citation], int]:
    """The body, its citations by their new labels, and how many were left out."""
    lines = body.split("\n")
    cited = {first: (last, label, text) for first, last, label, text in _definitions(body)}
    used = list(dict.fromkeys(mark[1] for mark in marks(body)))
    said = [each for each in sentences(body) if each.citations] if cited else []
    named: dict[str, Citation | None] = {}
    for _, label, text in cited.values():
        claims = [each.text for each in said if label in each.citations]
        named.setdefault(label, _citation(text, claims, public))
    kept = {label: citation for label in used if (citation := named.get(label))}
    asides = {found[1] for line in lines if (found := _DEFINITION.match(line))} | {*used}
    free = (str(n) for n in count(1) if str(n) in named or str(n) not in asides)
    numbers = dict(zip(kept, free, strict=False))
    citations = {numbers[label]: citation for label, citation in kept.items()}

    gone = {n for first, (last, _, _) in cited.items() for n in range(first, last + 1)}
    if cited and not kept:
        gone |= _emptied_heading(lines, gone)
    place = max(cited, default=len(lines))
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


def _definitions(body: str) -> Iterator[tuple[int, int, str, str]]:
    """Wider than `citations.footnotes`: a rewrapped or repeated one must not pass as an aside."""
    lines = body.split("\n")
    for first, masked in enumerate(prose(body).split("\n")):
        if opening := _DEFINITION.match(masked):
            last = first
            for line in lines[first + 1 :]:
                if _DEFINITION.match(line) or _ENDS_DEFINITION.match(line):
                    break
                last += 1
            text = " ".join(" ".join(lines[first : last + 1])[opening.end() :].split())
            if SOURCE_ID.search(text):
                yield first, last, opening[1], text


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
