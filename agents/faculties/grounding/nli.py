"""The optional entailment model. It is read from disk: a faculty may not download anything."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from organism import InputError
from organism.packs.writing.grounding.document import Judged

# Such models call most fair paraphrases neutral, so only a confident answer raises a doubt.
CONTRADICTED = 0.9
UNRELATED = 0.01
_TOKENS = 384
_TESTED = "cross-encoder/nli-deberta-v3-xsmall"
_FILES = "config.json tokenizer.json model.safetensors"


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
    model = _loaded(name)
    found: list[tuple[float, str | None]] = []
    for each in judged:
        assert each.support
        spans = each.support.spans
        odds = model.odds(" ".join(spans), each.claim.text)
        entailed, doubt = odds["entailment"], None
        # A sentence on another matter can look like a contradiction, so the nearest must agree.
        if (
            odds.get("contradiction", 0) >= CONTRADICTED
            and model.odds(spans[0], each.claim.text)["contradiction"] >= CONTRADICTED
        ):
            doubt = "The source seems to contradict it."
        elif entailed < UNRELATED and each.support.focus < 0.5:
            doubt = "It does not seem to follow from the source."
        found.append((entailed, doubt))
    return found


class _Model:
    """A DeBERTa-v3 cross-encoder with its tokenizer."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        from .deberta import Deberta

        config = json.loads((folder / "config.json").read_bytes())
        self._labels = {label.lower(): int(n) for n, label in config.get("id2label", {}).items()}
        if "entailment" not in self._labels:
            raise ValueError("it has no `entailment` label")
        self._network = Deberta(config, folder / "model.safetensors")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_TOKENS)
        self._tokenizer = tokenizer.compile()

    def odds(self, premise: str, claim: str) -> dict[str, float]:
        import numpy

        logits = self._network.logits(self._tokenizer.encode((premise, claim)).ids)
        chances = numpy.exp(logits - logits.max())
        return {label: float(chances[n] / chances.sum()) for label, n in self._labels.items()}


@cache
def _loaded(name: str) -> _Model:
    from huggingface_hub import try_to_load_from_cache

    if not find_spec("safetensors"):
        raise InputError(
            "The entailment model needs the `nli` extra, which is not installed.",
            'Run `pip install ".[nli]"` in the checkout, or remove `nli` from brain.toml.',
        )
    try:
        folder = Path(name).expanduser()
        if not folder.is_dir():
            config = try_to_load_from_cache(name, "config.json")
            if not isinstance(config, str):
                raise FileNotFoundError("it is not on this machine")
            folder = Path(config).parent
        return _Model(folder)
    except Exception as error:  # The safetensors and tokenizer libraries raise plain Exception.
        raise InputError(
            f"The entailment model {name} cannot be used: {str(error)[:200]}.",
            f"Fetch one with `hf download {_TESTED} {_FILES}` and give `nli` in brain.toml its "
            "name, or remove `nli`.",
        ) from error
