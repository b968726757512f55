"""The optional entailment model. It is read from disk: a faculty may not download anything."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from organism import InputError
from organism.text.grounding.document import Judged

# Such models call most fair paraphrases neutral, so only a confident answer raises a doubt.
CONTRADICTED = 0.9
UNRELATED = 0.01
_TOKENS = 384


def readable(judged: Mapping[int, Judged]) -> dict[int, Judged]:
    """Those in English, which is all that the usual models were trained on."""
    return {
        n: each
        for n, each in judged.items()
        if each.evidence and each.evidence.language == "en"
        if each.support and each.support.spans and not each.support.translated
    }


def weigh(name: str, judged: Sequence[Judged]) -> list[tuple[float, str | None]]:
    """For each sentence: how likely it is to be entailed, and any doubt."""
    found: list[tuple[float, str | None]] = []
    for each in judged:
        assert each.support
        spans = each.support.spans
        premises = list(dict.fromkeys([spans[0], " ".join(spans)]))
        odds = [_odds(name, premise, each.claim.text) for premise in premises]
        entailed = max(chances["entailment"] for chances in odds)
        doubt = None
        if min(chances.get("contradiction", 0) for chances in odds) >= CONTRADICTED:
            doubt = "The source seems to contradict it."
        elif entailed < UNRELATED and each.support.focus < 0.5:
            doubt = "It does not seem to follow from the source."
        found.append((entailed, doubt))
    return found


def _odds(name: str, premise: str, claim: str) -> dict[str, float]:
    tokenizer, model = _loaded(name)
    pair = tokenizer(premise, claim, truncation=True, max_length=_TOKENS, return_tensors="pt")
    chances = model(**pair).logits[0].softmax(-1).tolist()
    return {label.lower(): chances[n] for n, label in model.config.id2label.items()}


@cache
def _loaded(name: str) -> tuple[Any, Any]:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
    except ImportError as error:
        raise InputError(
            "`nli` is set under [grounding] in brain.toml, and its libraries are not installed.",
            "Run `pip install 'organism-brain[nli]'`, or remove the setting.",
        ) from error
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=True)
        model = AutoModelForSequenceClassification.from_pretrained(name, local_files_only=True)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The entailment model {name} is not on this machine.",
            f"Run `hf download {name}`, or name a folder that holds it.",
        ) from error
    if "entailment" not in [label.lower() for label in model.config.id2label.values()]:
        raise InputError(f"{name} is not an entailment model.", "Name one that is, in brain.toml.")
    return tokenizer, model.eval().requires_grad_(False)
