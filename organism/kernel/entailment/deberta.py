"""Turn a DeBERTa-v3 classifier's published weights into an 8-bit ONNX graph.

The usual exporters need torch. The architecture is that of He et al., arXiv:2006.03654 and
arXiv:2111.09543.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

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
_RUNTIME = "com.microsoft"
_BLOCK = 128
"""Weights and activations have a scale for each run of this many. With one scale for a whole
tensor, DeBERTa's few large activations drown the rest, and its odds move by up to 0.9."""


def convert(config: Mapping[str, Any], weights: Path) -> bytes:
    """The graph takes what `network.py` gives it, and gives `logits` and `features`."""
    if config.get("conv_kernel_size") or any(config.get(k) != v for k, v in _VERSION_3.items()):
        raise ValueError("it is not a DeBERTa-v3 model")
    if "entailment" not in {label.lower() for label in config.get("id2label", {}).values()}:
        raise ValueError("it has no `entailment` label")
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    model = helper.make_model(helper.make_graph([], "deberta", [], []), opset_imports=opsets)
    model.ir_version = 8
    _Builder(config, weights, model.graph).build()
    serialised: bytes = model.SerializeToString()
    return serialised


class _Builder:
    def __init__(self, config: Mapping[str, Any], weights: Path, graph: Any) -> None:
        self._config, self._file, self._graph = config, weights, graph
        self._heads = config["num_attention_heads"]
        self._width = config["hidden_size"] // self._heads

    def build(self) -> None:
        for name, shape in (("ids", ["n"]), ("rows", ["r"]), ("buckets", [self._heads, "n", "n"])):
            self._graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, shape))
        state = self._norm("embeddings.LayerNorm", self._words())
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            layer = f"encoder.layer.{number}"
            if number == layers // 2:  # Later layers keep little but what bears on entailment.
                self._output("features", self._op("ReduceMean", state, axes=[0]))
            seen = self._attend(f"{layer}.attention.self", state)
            if number == layers - 1:  # The classifier reads only the first token.
                first = self._constant(numpy.array([0]))
                seen, state = self._op("Gather", seen, first), self._op("Gather", state, first)
            state = self._added(f"{layer}.attention.output", seen, state)
            wide = self._gelu(self._dense(f"{layer}.intermediate.dense", state))
            state = self._added(f"{layer}.output", wide, state)
        logits = self._exact("classifier", self._gelu(self._exact("pooler.dense", state)))
        self._output("logits", logits)

    def _output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def _words(self) -> str:
        table = self._stored("embeddings.word_embeddings.weight")
        parts = [_bytes(rows.astype(numpy.float32)) for rows in numpy.array_split(table, 16)]
        del table
        values, scales = (self._constant(numpy.concatenate(p)) for p in zip(*parts, strict=True))
        chosen = self._op("Cast", self._op("Gather", values, "ids"), to=TensorProto.FLOAT)
        return self._op("Mul", chosen, self._op("Gather", scales, "ids"))

    def _attend(self, name: str, state: str) -> str:
        """Each token attends by content, and by its distance from the other in both directions."""
        split = self._constant(numpy.array([0, self._heads, self._width]))
        query, key, value = (
            self._turn(
                self._op("Reshape", self._dense(f"{name}.{role}_proj", state), split), 1, 0, 2
            )
            for role in ("query", "key", "value")
        )
        by_content = self._op("MatMul", query, self._turn(key, 0, 2, 1))
        outward = self._by_distance(query, f"{name}.key_proj", "buckets")
        inward = self._by_distance(key, f"{name}.query_proj", self._turn("buckets", 0, 2, 1))
        scores = self._op("Sum", by_content, outward, self._turn(inward, 0, 2, 1))
        scale = self._constant(numpy.array((3 * self._width) ** -0.5, numpy.float32))
        shares = self._op("Softmax", self._op("Mul", scores, scale))
        seen = self._turn(self._op("MatMul", shares, value), 1, 0, 2)
        return self._op("Reshape", seen, self._constant(numpy.array([0, -1])))

    def _by_distance(self, tokens: str, projection: str, buckets: str) -> str:
        table = self._weight("encoder.rel_embeddings.weight")
        spread = numpy.sqrt(table.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        table = (table - table.mean(-1, keepdims=True)) / spread
        table = table * self._weight("encoder.LayerNorm.weight")
        table = table + self._weight("encoder.LayerNorm.bias")
        table = table @ self._weight(f"{projection}.weight").T + self._weight(f"{projection}.bias")
        heads = table.reshape(len(table), self._heads, self._width).swapaxes(0, 1)
        near = self._op("Gather", self._constant(heads), "rows", axis=1)
        scores = self._op("MatMul", tokens, self._turn(near, 0, 2, 1))
        return self._op("GatherElements", scores, buckets, axis=2)

    def _dense(self, name: str, state: str) -> str:
        weight = self._weight(f"{name}.weight")
        rows, columns = weight.shape
        if columns % _BLOCK:
            return self._exact(name, state)
        values, scales = _bytes(weight.reshape(rows, -1, _BLOCK))
        stored = self._constant((values.astype(numpy.int16) + 128).astype(numpy.uint8))
        shape = {"K": columns, "N": rows, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        scaled = self._constant(scales.ravel())
        product = self._op("MatMulNBits", state, stored, scaled, domain=_RUNTIME, **shape)
        return self._op("Add", product, self._constant(self._weight(f"{name}.bias")))

    def _exact(self, name: str, state: str) -> str:
        weight, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op("Gemm", state, self._constant(weight.T), self._constant(bias))

    def _added(self, name: str, new: str, state: str) -> str:
        total = self._op("Add", self._dense(f"{name}.dense", new), state)
        return self._norm(f"{name}.LayerNorm", total)

    def _norm(self, name: str, state: str) -> str:
        scale, bias = (self._constant(self._weight(f"{name}.{p}")) for p in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", state, scale, bias, epsilon=epsilon)

    def _gelu(self, state: str) -> str:
        return self._op("Gelu", state, domain=_RUNTIME)

    def _turn(self, state: str, *axes: int) -> str:
        return self._op("Transpose", state, perm=axes)

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def _constant(self, values: Array) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def _weight(self, name: str) -> Array:
        return self._stored(name).astype(numpy.float32)

    def _stored(self, name: str) -> Array:
        # Opened for each tensor, so that the file's pages do not add up in memory.
        with safe_open(self._file, "numpy") as file:
            found: Array = file.get_tensor(name if name in file.keys() else f"deberta.{name}")  # noqa: SIM118
        return found


def _bytes(values: Array) -> tuple[Array, Array]:
    """Signed bytes, and the scale of each run along the last axis."""
    scales = numpy.maximum(abs(values).max(-1, keepdims=True), 1e-12) / 127
    return numpy.rint(values / scales).astype(numpy.int8), scales.astype(numpy.float32)
