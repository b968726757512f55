"""research.md: numbered sources with their exact quotes, under the article's headings.

The file is the truth. What a person deletes is not used, and what they type is a source too.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from organism.packs.writing.text.citations import SOURCE_ID, KeptSource, reference, source_id
from organism.packs.writing.text.outline import under, written
from organism.packs.writing.text.phrases import phrases
from organism.text import note
from organism.text.analysis import language
from organism.text.markdown import escape, hide, plain, prose
from organism.text.note import Node
from organism.text.quotes import fold, stands_in
from organism.text.sentences import Sentence

FIRST_TYPED = 101
"""Typed facts are numbered from here, so none can take the number of a deleted source."""

_ADVICE = """\
<!-- The article is written from this file alone. Delete a source or a sentence to leave it
out, and move or rename the ## headings as you like. What you type is cited as your own note. -->"""
_NUMBER = re.compile(r"[\s#*_>-]{0,12}\\?\[(\d{1,4})\\?\]")
_LINES = re.compile(r" (\d{1,9})(?:[–-](\d{1,9}))? \(`?src:")
_HEADING = re.compile(r"(#{1,6})\s")
_QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.MULTILINE)
_OPENS_COMMENT = re.compile(r"\\.|(<(?=!--)|%(?=%)|\{(?=/\*))")


@dataclass(frozen=True)
class Finding:
    number: int
    section: str
    source: KeptSource
    quote: str
    """Markdown."""
    lines: tuple[int, int] | None = None
    """Where the quote is in its note."""


@dataclass
class Research:
    findings: list[Finding] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Quotes in the file that cannot be used, each with the reason."""
    earlier: list[KeptSource] = field(default_factory=list)
    """Typed facts that were cited before more was typed beside them, less what was deleted."""

    @property
    def sources(self) -> dict[str, KeptSource]:
        """All that an article may cite, by id."""
        return {source.id: source for source in (*self.earlier, *(f.source for f in self.findings))}


def write_research(
    topic: str, findings: Sequence[Finding], failures: Mapping[str, str] | None = None
) -> str:
    """`failures` gives the reason for each source that could not be used."""
    parts = [f"# Research: {_heading(topic)}", _ADVICE]
    for what, reason in (failures or {}).items():
        # A comment: the user sees it in the file, and it is never read as a fact.
        told = " ".join(f"Could not use {what}: {reason}".split())
        parts.append(f"<!-- {told.replace('>', '%3E').replace('<', '%3C')} -->")
    for section, group in groupby(findings, key=lambda finding: finding.section):
        parts += [f"## {_heading(section)}"] if section else []
        parts += map(_entry, group)
    return "\n\n".join(parts) + "\n"


def with_findings(
    text: str, findings: Mapping[str, Sequence[Finding]], kept: Mapping[str, KeptSource]
) -> str:
    """The file with each source's entries replaced by these. Those under "" are added at its end.

    What a person has typed stays.
    """
    left, lines, parts = dict(findings), text.split("\n"), []
    for index, (_, entry, body) in enumerate(_entries(text)):
        size = len(body) + bool(index)
        own, lines = lines[:size], lines[size:]
        if (named := SOURCE_ID.search(entry)) and named[1] in findings:
            hidden = [line for line, shown in zip(own[1:], body, strict=True) if not shown.strip()]
            typed = _sort(body, kept.get(named[1]), kept, [])[1]
            new = [*map(_entry, left.pop(named[1], ())), "\n".join(hidden).strip(), typed]
            own = [_joined(new), ""] if _joined(new) else []
        parts += own
    added = (_entry(finding) for each in left.values() for finding in each)
    return _joined(["\n".join(parts).strip("\n"), *added]) + "\n"


def _entry(finding: Finding) -> str:
    named = reference(finding.source, finding.lines)
    return f"### [{finding.number}] {named}\n\n{_quoted(finding.quote)}"


def reads_back(finding: Finding) -> bool:
    """Whether, once written, it is read as its source's words and leaves what follows alone."""
    # Twice, because a comment that one copy opens, the next would close.
    read = read_research(write_research("", [finding] * 2), {finding.source.id: finding.source})
    whole = [(f.source, plain(f.quote)) for f in read.findings]
    return not read.left_out and whole == [(finding.source, plain(finding.quote))] * 2


def _heading(text: str) -> str:
    return escape(text).replace("src:", "src\\:")


def _quoted(quote: str) -> str:
    text = "\n".join(f"> {line}" if line else ">" for line in re.split(r"\r\n?|\n", quote))
    # A comment that one quote opened and a later one closed would hide the lines between them.
    spots = [found.start() for found in _OPENS_COMMENT.finditer(prose(text)) if found[1]]
    return "\\".join(text[a:b] for a, b in zip([0, *spots], [*spots, None], strict=True))


def read_research(text: str, kept: Mapping[str, KeptSource]) -> Research:
    research = Research()
    typed = 0
    for section, entry, body in _entries(text):
        named = SOURCE_ID.search(entry)
        source = kept.get(named[1]) if named else None
        if named and not source:
            research.left_out.append(f"source {named[1]} is no longer in sources/")
            continue
        quotes, own = _sort(body, source, kept, research.left_out)
        if source and quotes and (number := _NUMBER.match(entry)):
            span = _LINES.search(entry)
            lines = (int(span[1]), int(span[2] or span[1])) if span else source.lines
            research.findings.append(Finding(int(number[1]), section, source, quotes, lines))
        if own:
            research.findings.append(Finding(FIRST_TYPED + typed, section, _typed(own), own))
            typed += 1
    now = research.sources
    earlier = (still_typed(source, now.values()) for id, source in kept.items() if id not in now)
    research.earlier = [source for source in earlier if source]
    return research


def still_typed(source: KeptSource, now: Iterable[KeptSource]) -> KeptSource | None:
    """A typed source, with only its sentences that the typed ones among `now` still have."""
    if source.kind != "typed":
        return None
    trees = [note.parse(each.text) for each in now if each.kind == "typed"]
    said = {_key(node, piece) for tree in trees for node in tree.nodes for piece in _pieces(node)}
    tree = note.parse(source.text)
    picks = {
        node: [piece for piece in left if isinstance(piece, Sentence)]
        for node in tree.nodes
        if (left := [piece for piece in _pieces(node) if _key(node, piece) in said])
    }
    return source.model_copy(update={"text": written(tree, picks)}) if picks else None


def _key(node: Node, piece: Sentence | Node) -> tuple[str | None, str]:
    # A fact gains a full stop when another is typed after it.
    return node.task, fold(piece.text).rstrip(".。")


def _entries(text: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each stretch of the file: its section, the line that names its source, and its lines."""
    shown = hide(text)
    section, entry = "", ""
    body: list[str] = []
    for line, masked in zip(shown.split("\n"), prose(shown).split("\n"), strict=True):
        heading = _HEADING.match(masked)
        # A quoted line is a source's text, whatever it looks like.
        numbered = _NUMBER.match(masked) and not _QUOTE_MARK.match(line)
        names_source = numbered and SOURCE_ID.search(line)
        if not heading and not names_source:
            body.append(line)
            continue
        yield section, entry, body
        entry, body = line if names_source else "", []
        if heading and len(heading[1]) == 2 and not names_source:
            section = plain(line)
    yield section, entry, body


def _sort(
    body: list[str], source: KeptSource | None, kept: Mapping[str, KeptSource], left_out: list[str]
) -> tuple[str, str]:
    """Split an entry's lines into what its source says, and what the user typed."""
    quotes, own = [], []
    for quoted, lines in groupby(body, key=lambda line: bool(_QUOTE_MARK.match(line))):
        text = "\n".join(lines)
        if not quoted:
            own.append(text.strip("\n"))
            continue
        text = _QUOTE_MARK.sub("", text)
        tree = note.parse(text)
        pieces = [(node, piece) for node in tree.nodes for piece in _pieces(node)]
        if source and all(_is_from(piece.text, source) for _, piece in pieces):
            quotes.append(text)
            continue
        true: dict[Node, list[Sentence]] = {}
        typed: dict[Node, list[Sentence]] = {}
        for node, piece in pieces:
            said = [piece] if isinstance(piece, Sentence) else []
            if source and _is_from(piece.text, source):
                true.setdefault(node, []).extend(said)
            elif any(_is_from(piece.text, k) for k in kept.values() if k.kind != "typed"):
                left_out.append(f"“{piece.text}” is not under its source")
            else:
                typed.setdefault(node, []).extend(said)
        quotes.append(written(tree, true))
        own.append(written(tree, typed))
    return _joined(quotes), _joined([part for part in own if plain(part).strip()])


def _pieces(node: Node) -> Sequence[Sentence | Node]:
    """Its sentences, or all of its code: edited code is the user's own too."""
    return node.sentences or [node]


def _is_from(words: str, source: KeptSource) -> bool:
    """Whether the source has these words, and not the user. What they support is judged later."""
    return stands_in(words, under(source.parents, source.text)) or fold(words) in fold(
        plain(source.text)
    )


def _joined(parts: list[str]) -> str:
    return "\n\n".join(part for part in parts if part.strip())


def _typed(text: str) -> KeptSource:
    title = phrases(language(text)).own_note
    id = source_id("research.md", text)
    return KeptSource(id=id, kind="typed", title=title, origin="research.md", text=text)
