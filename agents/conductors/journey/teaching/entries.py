"""Facts from the rows of a table, or a list, that pairs names with what they mean."""

import re
from collections.abc import Iterator
from itertools import groupby

from organism import Passage
from organism.text.analysis import is_spaced
from organism.text.markdown import escape, plain
from organism.text.sentences import Sentence

from .display import GAP, cells
from .facts import Fact, as_entry, gives_away, has_example, length, sentences_in
from .idle import is_idle
from .terms import CODE, Term, code_kind, is_file_or_value, masked, unstressed
from .vocabulary import Vocabulary

_ASIDE = re.compile(r" \((?:also )?see [^)]*\)|[,;] see .*")
_OF_A_LISTING = re.compile(r"(?:This|Our) \w+ (?:has|defines|contains)\b.*:$")


def entries(passage: Passage, vocabulary: Vocabulary) -> Iterator[Fact]:
    rows: list[tuple[str, str, Sentence]] = []
    of_a_listing = False
    for _, block in groupby(sentences_in(passage.text), key=lambda sentence: sentence.block):
        first, *rest = block
        if first.kind == "paragraph":
            of_a_listing = bool(_OF_A_LISTING.match([first, *rest][-1].text))
        if first.kind == "table":
            for row in rest:
                name, *others = cells(row.markdown)
                rows.append((name, max(others, key=length, default=""), row))
        elif (entry := as_entry(first)) and not of_a_listing:
            rows.append((entry[1], entry[2], first))
    named = [
        (unstressed(name)[0].rstrip(":"), _ASIDE.sub("", meaning), row)
        for name, meaning, row in rows
    ]
    worked = has_example(passage)
    for name, meaning, row in named:
        made_up = worked or re.fullmatch(r"`(?:[A-Z][a-z]+)+`", name)
        if made_up and row.kind == "item" and vocabulary.spread(name) < 3:
            continue
        code = CODE.fullmatch(name)
        if code and (is_file_or_value(code[2]) or len(name) > 42 or "`" in code[2]):
            continue
        if (not code and not vocabulary.is_term(name)) or length(meaning) < 4 or GAP in meaning:
            continue
        if is_spaced(meaning) and len(masked(meaning).replace("`", "").split()) < 4:
            continue
        if sum(other == meaning for _, other, _ in named) > 1:
            continue
        defined = length(meaning) >= 7 and not vocabulary.is_a_field(name)
        weight = 6.5 if code else 5.5 if vocabulary.has_a_note(name) else 4.5 if defined else 1
        term = Term(name, 0, code_kind(code[2]) if code else "label", weight)
        places = dict.fromkeys([passage.title, passage.heading])
        place = ", ".join(p for p in places if p and not gives_away(p, plain(name), vocabulary))
        gapped = f"{GAP}: {unstressed(meaning)[0]}"
        siblings = tuple(
            other
            for other, _, _ in named
            if other != name and other.count("`") == name.count("`") and len(other) <= 42
            if code or vocabulary.is_term(other)
        )
        worth = weight + min(length(masked(meaning)), 12) / 6 - 1 - 2 * (len(siblings) < 2)
        worth -= 2 * (meaning.endswith(":") or is_idle(meaning))
        worth -= 0.7 * len(CODE.findall(meaning))
        own = set(vocabulary.key(plain(name)))
        worth -= 2.5 * (2 * len(own & set(vocabulary.key(meaning))) >= len(own) > 0)  # Given away.
        # A dotted key that the notes hardly use is looked up, not learnt.
        worth -= 2.5 * (term.kind == "code setting" and vocabulary.uses(name) < 4)
        worth -= 2.5 * name.startswith(("`-", "`<"))  # So is a command's list of options.
        yield Fact(
            f"({escape(place)}) {gapped}" if place else gapped,
            term,
            row.text,
            passage,
            worth,
            siblings,
        )
