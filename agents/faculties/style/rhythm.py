"""Rules about sentences in their order: length, openings, monotony and repetition."""

from collections.abc import Iterator
from itertools import groupby
from statistics import mean, pstdev

from organism.packs.writing.text.piece import Aspect, Finding, Piece, Severity, count_words
from organism.packs.writing.text.requirements import Requirements
from organism.packs.writing.voice.profiles import Profile
from organism.text.analysis import words
from organism.text.sentences import Sentence

_ARTICLES = {"the", "a", "an"}
_CASES = {"if", "when"}
"""Sentences that list cases open alike on purpose."""
_EVEN_RUN = 8
_EVEN = 0.13
"""The deviation of sentence lengths, as a share of their mean, under which prose drones."""
_LONG = 20
_WORDS_TO_A_DASH = 60


def check(piece: Piece, profile: Profile, asked: Requirements) -> Iterator[Finding]:
    starts = {block.lines for block in piece.paragraphs}
    running = [s for s in piece.sentences if piece.blocks[s.block].lines in starts]
    yield from _repeats(piece, running)
    if piece.language in ("zh", "ja", "th"):  # The other rules count words between spaces.
        return
    yield from _lengths(piece, running, profile, asked)
    for stretch in _stretches(running):
        yield from _monotony(piece, stretch)
        if piece.language == "en":
            yield from _openings(piece, stretch)
    dashed = [s for s in running if "—" in s.text]
    crowded = len(dashed) >= max(4, len(piece.counts["words"]) / _WORDS_TO_A_DASH)
    if crowded and piece.language == "en" and "—" not in profile.rules.allowed:
        comment = f"{len(dashed)} sentences lean on a dash. Try a comma or a full stop."
        yield _at(piece, dashed[0], "dashes", "low", comment)


def _at(piece: Piece, sentence: Sentence, rule: str, severity: Severity, comment: str) -> Finding:
    quote = " ".join(sentence.text.split()[:12])[:160]
    aspect: Aspect = "structure" if rule.endswith("length") else "character"
    return Finding(
        rule, severity, comment, sentence.lines[0], quote, piece.locate(sentence), aspect
    )


def _stretches(running: list[Sentence]) -> Iterator[list[Sentence]]:
    """Sentences that are read in a row, with no heading, list or code between them."""
    stretch: list[Sentence] = []
    for sentence in running:
        if stretch and sentence.block > stretch[-1].block + 1:
            yield stretch
            stretch = []
        stretch.append(sentence)
    yield stretch


def _lengths(
    piece: Piece, running: list[Sentence], profile: Profile, asked: Requirements
) -> Iterator[Finding]:
    limits = profile.rules
    units = [("sentence", limits.max_sentence_words, [[s] for s in running])]
    if "paragraphs" not in asked.counts:
        paragraphs = [list(group) for _, group in groupby(running, lambda s: s.block)]
        units.append(("paragraph", limits.max_paragraph_words, paragraphs))
    for name, limit, groups in units:
        for group in groups:
            size = sum(count_words(sentence.text) for sentence in group)
            if limit and size > limit:
                comment = f"This {name} has {size} words, and the profile allows {limit}. Split it."
                severity: Severity = "medium" if size > limit * 4 / 3 else "low"
                yield _at(piece, group[0], f"{name}-length", severity, comment)


def _openings(piece: Piece, stretch: list[Sentence]) -> Iterator[Finding]:
    def opening(sentence: Sentence) -> str:
        first = words(sentence.text)[:2]
        return " ".join(first if first and first[0] in _ARTICLES else first[:1])

    for opener, group in groupby(stretch, opening):
        if opener and opener not in _CASES and len(run := list(group)) >= 3:
            comment = f'{len(run)} sentences in a row open with "{opener}". Recast some.'
            yield _at(piece, run[0], "repeated-opening", "medium" if run[3:] else "low", comment)


def _monotony(piece: Piece, stretch: list[Sentence]) -> Iterator[Finding]:
    sizes = [count_words(sentence.text) for sentence in stretch]
    for start in range(len(sizes) - _EVEN_RUN + 1):
        run = sizes[start : start + _EVEN_RUN]
        if max(run) - min(run) <= max(2, min(run)) and pstdev(run) < max(_EVEN * mean(run), 0.9):
            comment = (
                f"{_EVEN_RUN} sentences in a row have about {mean(run):.0f} words each. "
                "Join two, or cut one short."
            )
            # Long sentences of one length go unnoticed; short ones hammer.
            severity: Severity = "medium" if mean(run) < _LONG else "low"
            yield _at(piece, stretch[start], "monotony", severity, comment)
            return


def _repeats(piece: Piece, running: list[Sentence]) -> Iterator[Finding]:
    seen: dict[str, Sentence] = {}
    for sentence in running:
        first = seen.setdefault(sentence.text.casefold(), sentence)
        if first is not sentence and count_words(first.text) >= 8 and first.text[-1] not in ":：":
            comment = f"Line {first.lines[0]} already says this, word for word."
            yield _at(piece, sentence, "repetition", "medium", comment)
