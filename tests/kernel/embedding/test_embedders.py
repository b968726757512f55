import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from organism import BrainError
from organism.gemini import gemini as client
from organism.kernel.embedding import model_files
from organism.kernel.embedding.gemini import GeminiEmbedder
from organism.kernel.embedding.local import DEFAULT_MODEL, LocalEmbedder
from organism.settings import EmbeddingSettings
from tests.conftest import EXAMPLES
from tests.servers.gemini import EMBEDDERS, KEY

TEXTS = ["Cats purr when they are content.", "Bond prices fall when interest rates rise."]


def local(root, **settings):
    return LocalEmbedder(EmbeddingSettings(**settings), root)


def configure(brain, workspace, text):
    brain("init")
    (workspace / "brain.toml").write_text(f"[embedding]\n{text}\n")


def test_the_local_model_matches_by_meaning_whatever_shares_the_batch(tmp_path):
    embedder = local(tmp_path)
    vectors = embedder.documents(TEXTS)
    kitten, loan = embedder.queries(["a happy kitten", "the cost of a loan"]) @ vectors.T
    assert (kitten.argmax(), loan.argmax()) == (0, 1)
    assert numpy.array_equal(vectors[:1], embedder.documents(TEXTS[:1]))


def test_a_folder_can_hold_the_model_and_a_damaged_one_is_a_plain_error(tmp_path):
    expected = local(tmp_path).documents(TEXTS)
    files = model_files.cached(DEFAULT_MODEL)
    shutil.copy(files.tokenizer, tmp_path)
    weights = shutil.copy(files.weights, tmp_path / "model.onnx")
    name = local(tmp_path, model=".").name
    assert numpy.array_equal(local(tmp_path, model=".").documents(TEXTS), expected)
    weights.chmod(0o600)
    weights.write_bytes(b"cut short")
    assert local(tmp_path, model=".").name != name
    with pytest.raises(BrainError, match=r"model\.onnx failed"):
        local(tmp_path, model=".").queries(["x"])


def test_threads_and_workspaces_share_one_loaded_model(tmp_path):
    expected = local(tmp_path).documents(TEXTS)
    embedders = [local(tmp_path / name) for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda each: each.queries(TEXTS), embedders))
    assert all(numpy.array_equal(vectors, expected) for vectors in found)
    assert len({id(each._network) for each in embedders}) == 1


def test_a_query_never_downloads(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(BrainError, match="not on this machine"):
        local(tmp_path).queries(["x"])
    assert not list(tmp_path.iterdir())


def test_the_default_model_suits_english_alone(tmp_path):
    assert [local(tmp_path).suits(code) for code in ("en", "es")] == [True, False]
    assert local(tmp_path, model="a/paraphrase-multilingual").suits("es")
    assert local(tmp_path, languages=["es"]).suits("es")


def test_with_no_network_the_notes_are_still_searchable(brain, embeddings, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {
            "HF_HUB_CACHE": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
        }
        command = [sys.executable, "-m", "organism", "ingest", EXAMPLES / "tides"]
        done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert "could not be downloaded" in done.stdout
    opinion = brain("retrieval", "neap tides", "--json").json
    assert (opinion["found"], opinion["mode"]) == (True, "lexical")


@pytest.mark.parametrize("model", EMBEDDERS)
def test_gemini_gets_one_input_a_text_in_batches_and_gives_unit_vectors(gemini, model):
    embedder = GeminiEmbedder(EmbeddingSettings(provider="gemini", model=model))
    vectors = embedder.documents([f"passage{n} text" for n in range(130)])
    assert [len(body["requests"]) for body in gemini.requests] == [50, 50, 30]
    assert numpy.allclose(numpy.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    cosines = vectors @ embedder.queries(["passage117"])[0]
    assert cosines[117] == pytest.approx(cosines.max()) != cosines[116]
    asked = gemini.requests[-1]["requests"][0]
    prefixed = asked["content"]["parts"][0]["text"].startswith("task: search result")
    assert prefixed != (asked.get("taskType") == "RETRIEVAL_QUERY")


def test_the_free_quota_is_waited_for_and_each_request_is_saved(
    brain, workspace, tmp_path, gemini, embeddings, monkeypatch
):
    monkeypatch.setattr("organism.kernel.embedding.gemini.sleep", gemini.sleep)
    gemini.free, gemini.left_today = True, 170
    configure(brain, workspace, 'provider = "gemini"')
    (notes := tmp_path / "notes").mkdir()
    for number in range(230):
        (notes / f"{number}.md").write_text(f"The tide at pier {number} turns at noon.")
    first = brain("ingest", notes, "--json").json
    assert first["unembedded"] == 80
    assert "quota for the day" in first["notice"]
    assert 60 <= gemini.now <= 62
    gemini.left_today = 1000
    assert brain("ingest", "--json").json["unembedded"] == 0
    assert gemini.left_today == 920


def test_a_picture_on_the_free_tier_is_said_to_need_billing(gemini):
    gemini.free = True
    with pytest.raises(BrainError, match="billing"), client(5) as free:
        free.models.generate_content(model="gemini-3.1-flash-image", contents="A buoy.")


def test_gemini_is_used_only_when_chosen(brain, gemini, embeddings):
    brain("ingest", EXAMPLES / "tides")
    assert brain("retrieval", "neap tides", "--json").json["mode"] == "hybrid"
    assert not gemini.requests


def test_a_failed_gemini_call_degrades_the_search_and_says_so(brain, workspace, gemini, embeddings):
    configure(brain, workspace, 'provider = "gemini"')
    brain("ingest", EXAMPLES / "tides")
    assert brain("retrieval", "neap tides", "--json").json["mode"] == "hybrid"
    gemini.failures.append(429)
    outcome = brain("retrieval", "spring tides", "--json")
    assert (outcome.json["found"], outcome.json["mode"]) == (True, "lexical")
    assert "429" in outcome.json["notice"]
    assert KEY not in outcome.out + outcome.err


def test_a_failed_embedding_is_reported_and_the_next_ingest_ends_it(
    brain, workspace, gemini, embeddings
):
    configure(brain, workspace, 'provider = "gemini"')
    gemini.failures.append(400)
    assert brain("ingest", EXAMPLES / "tides", "--json").json["unembedded"] > 0
    assert "embed" in brain("vitals").out
    assert brain("ingest", "--json").json["unembedded"] == 0
    assert brain("vitals", "--json").json["verdict"] == "GREEN"
