"""One ranking from the passages' words and their meaning."""

from collections.abc import Sequence

from organism.organs.memory.lexical import WordHit

DEPTH = 100
"""How many passages each side puts forward."""
_MEANING = 0.5


def fuse(by_words: Sequence[WordHit], by_meaning: Sequence[WordHit]) -> list[WordHit]:
    """Mix the two scores, each scaled from 0 to 1. Both lists come best first.

    `by_meaning` has every passage of `by_words` that has a vector. One that has none keeps the
    exact rank that its words gave it. So a language that the model does not suit, or a note that
    is not embedded yet, neither gains nor loses by the others' vectors.
    """
    words, meaning = _scaled(by_words), _scaled(by_meaning)
    mixed = [
        WordHit(passage, (1 - _MEANING) * words.get(passage, 0) + _MEANING * score)
        for passage, score in meaning.items()
    ]
    ranked = sorted(mixed, key=lambda hit: -hit.score)
    for rank, (passage, score) in enumerate(words.items()):
        if passage not in meaning:
            above = ranked[rank - 1].score if rank else 1
            below = ranked[rank].score if rank < len(ranked) else 0
            ranked.insert(rank, WordHit(passage, min(above, max(score, below))))
    return ranked


def _scaled(hits: Sequence[WordHit]) -> dict[int, float]:
    if not hits:
        return {}
    # A short list has left nothing out, so its last is not the mark of a passage with no merit.
    floor = hits[DEPTH - 1].score if len(hits) >= DEPTH else min(hits[-1].score, 0)
    span = hits[0].score - floor
    return {hit.passage: max(hit.score - floor, 0) / span if span else 1 for hit in hits}
