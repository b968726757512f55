"""Grade a free answer without a model."""

from collections.abc import Callable, Sequence

from organism.text.analysis import terms

from .contract import MasteryRequest

Similarities = Callable[[str, Sequence[str]], list[float] | None]


def grade(request: MasteryRequest, similarities: Similarities) -> bool | None:
    wanted, said = set(terms(request.reference)), set(terms(request.answer))
    return True if wanted == said else None if wanted & said else False
