"""A DeBERTa-v3 classifier in numpy.

transformers would do this, but it needs torch and an older tokenizers than the embedder's.
The architecture is that of He et al., arXiv:2006.03654 and arXiv:2111.09543.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from safetensors.numpy import load_file

Array = NDArray[Any]

_VERSION_3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
    "max_relative_positions": -1,
}


class Deberta:
    def __init__(self, config: Mapping[str, Any], weights: Path) -> None:
        if config.get("conv_kernel_size") or any(config.get(k) != v for k, v in _VERSION_3.items()):
            raise ValueError("it is not a DeBERTa-v3 model")
        self._config = config
        self._weights = {
            name.removeprefix("deberta."): values.astype(numpy.float32, copy=False)
            for name, values in load_file(weights).items()
        }
        distances = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._layers = [f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])]
        self._distances = {
            (layer, role): self._heads(layer, role, distances).mT
            for layer in self._layers
            for role in ("query", "key")
        }

    def logits(self, ids: Sequence[int]) -> Array:
        words = self._weights["embeddings.word_embeddings.weight"][list(ids)]
        state, buckets = self._norm("embeddings.LayerNorm", words), self._buckets(len(ids))
        for layer in self._layers:
            seen = self._attend(layer, state, buckets)
            state = self._added(f"{layer}.attention.output", seen, state)
            wide = _gelu(self._dense(f"{layer}.intermediate.dense", state))
            state = self._added(f"{layer}.output", wide, state)
        return self._dense("classifier", _gelu(self._dense("pooler.dense", state[0])))

    def _attend(self, layer: str, state: Array, buckets: Array) -> Array:
        """Each token attends by content, and by its distance from the other in both directions."""
        query, key, value = (self._heads(layer, role, state) for role in ("query", "key", "value"))
        token = numpy.arange(len(state))
        scores = query @ key.mT
        scores += (query @ self._distances[layer, "key"])[:, token[:, None], buckets]
        scores += (key @ self._distances[layer, "query"])[:, token, buckets]
        scores /= (3 * query.shape[-1]) ** 0.5
        shares = numpy.exp(scores - scores.max(-1, keepdims=True))
        seen: Array = shares @ value / shares.sum(-1, keepdims=True)
        return seen.swapaxes(0, 1).reshape(state.shape)

    def _buckets(self, length: int) -> Array:
        """For each pair of tokens, their distance's row: exact when near, logarithmic when far."""
        span, longest = self._config["position_buckets"], self._config["max_position_embeddings"]
        near = span // 2
        apart = numpy.subtract.outer(numpy.arange(length), numpy.arange(length))
        far = numpy.log(numpy.maximum(abs(apart), near) / near) / numpy.log((longest - 1) / near)
        size = numpy.minimum(abs(apart), near) + numpy.ceil(far * (near - 1)).astype(int)
        rows: Array = numpy.clip(numpy.sign(apart) * size + span, 0, 2 * span - 1)
        return rows

    def _heads(self, layer: str, role: str, state: Array) -> Array:
        projected = self._dense(f"{layer}.attention.self.{role}_proj", state)
        return projected.reshape(len(state), self._config["num_attention_heads"], -1).swapaxes(0, 1)

    def _added(self, name: str, new: Array, state: Array) -> Array:
        return self._norm(f"{name}.LayerNorm", self._dense(f"{name}.dense", new) + state)

    def _dense(self, name: str, state: Array) -> Array:
        out: Array = state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return out

    def _norm(self, name: str, state: Array) -> Array:
        spread = numpy.sqrt(state.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled = (state - state.mean(-1, keepdims=True)) / spread
        out: Array = scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return out


def _gelu(x: Array) -> Array:
    """The usual tanh form, since numpy has no erf."""
    out: Array = 0.5 * x * (1 + numpy.tanh(0.7978845608 * x * (1 + 0.044715 * x * x)))
    return out
