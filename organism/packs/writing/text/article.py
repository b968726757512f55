"""The parts of an article that code writes: front matter, references and the signature."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from organism.packs.writing.text.citations import OWN, footnotes, marks, relabel
from organism.packs.writing.text.phrases import NEUTRAL, PHRASES, phrases
from organism.text import frontmatter
from organism.text.markdown import prose
from organism.text.quotes import fold
from organism.text.sentences import sentences

_RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *")
_REFERENCE_HEADINGS = {fold(each.references) for each in PHRASES.values()} | {"sources", "notes"}
_BRIEF_LABELS = {fold(label) for p in PHRASES.values() for label in (p.brief, p.edited_brief)}

BRIEF = "extractive brief"
"""The `kind` in the front matter of an article that was assembled without a model."""
OWN_DRAFT = "own draft"
"""The `kind` of a person's own writing that was given citations. It is not signed."""


def own_lines(signature: str | None) -> set[str]:
    """The lines that code signs with, as `bare` gives them."""
    signatures = [each.signature for each in (NEUTRAL, *PHRASES.values())]
    return {bare(line) for line in (*signatures, *(signature or "").split("\n"))} - {""}


def bare(line: str) -> str:
    return fold(line).strip("*_> ")


def is_brief_label(line: str) -> bool:
    """Whether it is the line that marks an extractive brief, in any language."""
    return bare(line) in _BRIEF_LABELS


def signed_lines(text: str, signature: str | None) -> list[range]:
    """Where a line that code signs with stands, from 0, even if it has been wrapped since."""
    whole = " ".join(filter(None, map(bare, (signature or "").split("\n"))))
    return standing(text, {*own_lines(signature), whole} - {""})


def frame_lines(text: str, signature: str | None) -> set[int]:
    """The lines of the signature and of a brief's label, from 0."""
    found = [*signed_lines(text, signature), *standing(text, _BRIEF_LABELS)]
    return {line for lines in found for line in lines}


def standing(text: str, wanted: set[str]) -> list[range]:
    pairs = zip(text.split("\n"), prose(text).split("\n"), strict=False)
    lines = [bare(line).replace(" ", "") if masked.strip() else "" for line, masked in pairs]
    wanted = {each.replace(" ", "") for each in wanted}
    found: list[range] = []
    for first in range(len(lines)):
        said, last = "", first
        while last < len(lines) and lines[last] and any(w.startswith(said) for w in wanted):
            said, last = said + lines[last], last + 1
            if said in wanted:
                found.append(range(first, last))
                break
    return found


def body_of(text: str, signature: str | None, *, keep_footnotes: bool = True) -> str:
    """The article without its frame. A person's explanatory footnotes stay, unless told not to."""
    _, text, _ = frontmatter.split(text)
    lines, masked = text.split("\n"), prose(text).split("\n")
    dropped = {n for signed in signed_lines(text, signature) for n in signed}
    for note in footnotes(text).values():
        if note.source or not keep_footnotes:
            dropped.update(range(note.lines[0] - 1, note.lines[1]))
    # A rule or a references heading goes with the line that it introduces.
    following = None
    for number in reversed(range(len(lines))):
        line = masked[number]
        heads = line.startswith("#") and bare(line.strip("# ")) in _REFERENCE_HEADINGS
        if (heads or _RULE.fullmatch(line)) and (following is None or following in dropped):
            dropped.add(number)
        if lines[number].strip():
            following = number
        elif following in dropped:
            dropped.add(number)
    return "\n".join(line for n, line in enumerate(lines) if n not in dropped).strip("\n")


def assemble(
    body: str,
    fields: Mapping[str, Any],
    references: Mapping[str, str],
    signature: str | None,
    *,
    renumber: bool = False,
) -> str:
    """Frame a body. `references` gives each label's footnote; only the cited ones are listed."""
    words = phrases(fields.get("lang", "en"))
    explanatory = footnotes(body)
    labels = list(dict.fromkeys(mark[1] for mark in marks(body)))
    cited = [label for label in labels if label in references and label not in explanatory]
    numbers = {label: label for label in cited}
    if renumber:
        # A mark that cites nothing keeps its label, so it cannot come to cite something.
        others = {*labels, *explanatory} - {*cited}
        free = (str(number) for number in count(1) if str(number) not in others)
        numbers = dict(zip(cited, free, strict=False))
    parts = [relabel(body, numbers)]
    if cited:
        parts += [f"## {words.references}"] if words.references else []
        parts.append("\n".join(f"[^{numbers[label]}]: {references[label]}" for label in cited))
    if signed := (words.signature if signature is None else signature).strip():
        parts += ["---", signed]
    return frontmatter.join(fields, "\n" + "\n\n".join(parts) + "\n")


def with_own_notes(revised: str, earlier: str) -> str:
    """Carry a person's `[^own]` marks and asides over to a body that a model has revised."""
    for sentence in sentences(earlier):
        if OWN in sentence.citations:
            revised = revised.replace(sentence.markdown, f"{sentence.markdown}[^{OWN}]", 1)
    used = {mark[1] for mark in marks(revised)}
    asides = [note for note in footnotes(earlier).values() if note.label in used]
    return "\n\n".join([revised, *(f"[^{note.label}]: {note.text}" for note in asides)])
