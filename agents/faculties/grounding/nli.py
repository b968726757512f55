"""The optional entailment model. It is read from disk: a faculty may not download anything."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from organism import InputError
from organism.text.grounding.document import Judged

# Such models call most fair paraphrases neutral, so only a confident answer raises a doubt.
CONTRADICTED = 0.9
UNRELATED = 0.01
_TOKENS = 384
_FILES = "config.json tokenizer.json onnx/model.onnx"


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
    """A cross-encoder in ONNX, which runs on the libraries that the embedder already needs."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        config, vocabulary, weights = (folder / name for name in _FILES.split())
        labels = json.loads(config.read_bytes())["id2label"]
        self._labels = {label.lower(): int(n) for n, label in labels.items()}
        if "entailment" not in self._labels:
            raise ValueError("it has no `entailment` label")
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )

    def odds(self, premise: str, claim: str) -> dict[str, float]:
        import numpy

        pair = self._tokenizer.encode((premise, claim))
        given = {
            "input_ids": pair.ids,
            "attention_mask": pair.attention_mask,
            "token_type_ids": pair.type_ids,
        }
        names = [each.name for each in self._session.get_inputs()]
        inputs = {name: numpy.array([given[name]], numpy.int64) for name in names}
        logits = self._session.run(None, inputs)[0][0]
        chances = numpy.exp(logits - logits.max())
        return {label: float(chances[n] / chances.sum()) for label, n in self._labels.items()}


@cache
def _loaded(name: str) -> _Model:
    from huggingface_hub import try_to_load_from_cache

    try:
        folder = Path(name).expanduser()
        if not folder.is_dir():
            config = try_to_load_from_cache(name, "config.json")
            if not isinstance(config, str):
                raise FileNotFoundError("it is not on this machine")
            folder = Path(config).parent
        return _Model(folder)
    except Exception as error:  # The ONNX and tokenizer libraries raise plain Exception.
        raise InputError(
            f"The entailment model {name} cannot be used: {str(error)[:200]}.",
            f"Fetch it with `hf download MODEL {_FILES}`, or remove `nli` from brain.toml.",
        ) from error
