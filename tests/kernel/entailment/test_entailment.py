"""The entailment model, on a tiny DeBERTa-v3 with seeded weights."""

import json

import numpy
import pytest
from safetensors.numpy import save_file

from organism.kernel.entailment.local import LocalEntailment
from organism.kernel.entailment.network import EntailmentNetwork

SWAPPED = ("--claim", "The ocean pulls the moon.", "--evidence", "The moon pulls the ocean.")
CONFIG = {
    "model_type": "deberta-v2",
    "id2label": {"0": "contradiction", "1": "entailment", "2": "neutral"},
    "hidden_size": 8,
    "hidden_act": "gelu",
    "layer_norm_eps": 1e-7,
    "max_position_embeddings": 64,
    "max_relative_positions": -1,
    "norm_rel_ebd": "layer_norm",
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "position_buckets": 8,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}
IDS = [n * n % 11 for n in range(30)]


def weights():
    dense, norms = ["pooler.dense"], ["embeddings.LayerNorm", "encoder.LayerNorm"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        dense += [f"{layer}.attention.self.{role}_proj" for role in ("query", "key", "value")]
        dense += [f"{layer}.{at}.dense" for at in ("attention.output", "intermediate", "output")]
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    shapes = {
        "embeddings.word_embeddings.weight": (11, 8),
        "encoder.rel_embeddings.weight": (16, 8),
        "classifier.weight": (3, 8),
        "classifier.bias": (3,),
        **{f"{name}.weight": (8, 8) for name in dense},
        **{f"{name}.weight": (8,) for name in norms},
        **{f"{name}.bias": (8,) for name in dense + norms},
    }
    chance = numpy.random.RandomState(0)
    return {
        (f"deberta.{name}" if name.startswith("e") else name): (
            chance.normal(name.endswith("LayerNorm.weight"), 0.4, shape).astype("float32")
        )
        for name, shape in shapes.items()
    }


@pytest.fixture
def model(tmp_path, workspace, monkeypatch):
    monkeypatch.delenv("BRAIN_ENTAILMENT")
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
    save_file(weights(), folder / "model.safetensors")
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0, "moon": 1, "ocean": 2}, "unk_token": "?"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    workspace.mkdir(parents=True, exist_ok=True)
    (workspace / "brain.toml").write_text(f"[grounding]\nnli = {json.dumps(str(folder))}")
    return folder


def test_the_network_gives_what_transformers_gives_for_the_same_weights(model, tmp_path):
    LocalEntailment(str(model), tmp_path).fetch(print)
    [graph] = tmp_path.glob("assets/**/model.onnx")
    logits = EntailmentNetwork(model, graph)._run("logits", IDS)
    assert list(logits) == pytest.approx([0.8822, -0.5086, -1.2362], abs=0.02)


def test_only_what_is_new_is_read_and_no_text_is_kept(model, tmp_path, monkeypatch):
    asked, read = [], EntailmentNetwork.read
    monkeypatch.setattr(
        EntailmentNetwork, "read", lambda self, new: asked.extend(new) or read(self, new)
    )
    pairs = [("the moon", "an ocean"), ("an ocean", "the moon")]
    first = LocalEntailment(str(model), tmp_path).odds(pairs[:1])
    assert LocalEntailment(str(model), tmp_path).odds(pairs)[:1] == first
    assert asked == pairs
    [kept] = tmp_path.glob("assets/**/readings.db")
    assert b"moon" not in kept.read_bytes()
    kept.write_text("damaged")
    assert LocalEntailment(str(model), tmp_path).odds(pairs[:1]) == first


@pytest.mark.parametrize(
    ("leaning", "verdict", "reasons"),
    [
        ([50, 0, 0], "doubtful", ["NLI: The source seems to contradict it."]),
        ([0, 50, 0], "supported", []),
    ],
)
def test_the_model_can_only_doubt(brain, model, leaning, verdict, reasons):
    leant = weights() | {"classifier.bias": numpy.array(leaning, "float32")}
    save_file(leant, model / "model.safetensors")
    outcome = brain("grounding", *SWAPPED, "--no-model", "--json")
    [found] = outcome.json["sentences"]
    assert found["checked_by"] == ["rules", "nli"]
    assert (outcome.code, found["verdict"], found["reasons"]) == (0, verdict, reasons)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("config.json", json.dumps(CONFIG | {"model_type": "bart"}), "not a DeBERTa-v3"),
        ("config.json", json.dumps(CONFIG | {"id2label": {}}), "no `entailment` label"),
        ("model.safetensors", "cut short", "cannot be used"),
        ("brain.toml", '[grounding]\nnli = "nobody/nothing"', "not on this machine"),
    ],
)
def test_a_model_that_cannot_be_used_leaves_the_rules_and_says_why(
    brain, model, workspace, file, text, cause
):
    (workspace / "brain.toml" if file.endswith("toml") else model / file).write_text(text)
    outcome = brain("grounding", *SWAPPED)
    said = " ".join(outcome.out.split())
    assert outcome.code == 0
    assert cause in said
    assert "Meaning was not checked in 1 reworded sentence" in said
    assert "supported" not in said


def test_models_lists_what_is_here_and_what_is_missing(brain, model, workspace):
    [listed] = brain("models", "--fetch", "--json").json["models"]
    assert (listed["kind"], listed["name"], listed["present"]) == ("entailment", str(model), True)
    (workspace / "brain.toml").write_text('[entailment]\nmodel = "nobody/nothing"')
    shown = brain("models").out
    assert "nobody/nothing (missing)" in shown
    assert "brain models --fetch" in shown
