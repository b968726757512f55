import json

import pytest
from organism.agents.faculties.intent import ranking, vectors

from organism.kernel.brain import Brain
from organism.workspace import Workspace


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("make a LinkedIn post out of my caching notes", ["write", "caching", "--format", "post"]),
        ("write about the post office", ["write", "the post office"]),
        ('write about "a, b" from ~/n', ["write", "a, b", "--notes", "~/n"]),
        ("write about --accept-yellow", ["write", "--", "--accept-yellow"]),
        ("turn my tides article into a post", ["write", "--format", "post", "--from", "tides"]),
        ("put the caching article on the blog", ["publish", "caching", "--to", "site"]),
        ("publish a.md to dev.to, accept yellow", ["publish", "a.md", "--to", "devto"]),
        ('index the notes in "~/My Notes"', ["ingest", "~/My Notes"]),
        ("forget the notes in ~/x", ["ingest", "--forget", "~/x"]),
        ("search my notes for TCP/IP", ["retrieval", "TCP/IP"]),
        ("what do my notes say about neaps", ["ask", "neaps"]),
        ("which cards are due", ["mastery", "--due"]),
        ("merge the pull request", ["prm"]),
        ("implement POST in api/orders.py", ["intake", "implement POST in api/orders.py"]),
        ("fix the failing test and open a PR", ["intake", "fix the failing test and open a PR"]),
        ("merge the PR for that post", ["prm"]),
        ("merge the PR for the tides post", ["prm", "tides"]),
        ("/write spring tides", ["write", "spring tides"]),
        ("/ask why are neaps weak?", ["ask", "why are neaps weak?"]),
        ("/notes/write", ["ingest", "/notes/write"]),
    ],
)
def test_a_sentence_becomes_a_command(brain, text, command):
    opinion = brain("intent", text, "--json").json
    assert [opinion["verb"], *opinion["args"]] == command


def test_no_verb_exits_1_and_leaves_no_workspace(brain, workspace):
    outcome = brain("intent", "book me a flight to Oslo", "--json")
    assert (outcome.code, outcome.json["verb"], workspace.exists()) == (1, None, False)


def test_a_mistyped_verb_suggests_the_nearest(brain):
    opinion = brain("intent", "wirte about tides", "--json").json
    assert (opinion["suggestion"], opinion["args"]) == ("write", ["tides"])


def test_a_new_verb_is_known_from_one_example(brain, workspace):
    workspace.mkdir()
    (workspace / "registry.toml").write_text(
        '[compositions.haiku]\nverb = "write"\nargs = ["--instructions", "A haiku"]\n'
        'summary = "Compose a haiku"\nexamples = ["give me a haiku about rain"]\n'
    )
    assert brain("intent", "I want a haiku about frogs").out == "brain haiku frogs\n"


def test_the_shipped_vectors_cover_the_examples(workspace):
    with Brain(Workspace(workspace)) as brain:
        texts = {text for text, _ in ranking.labelled(ranking.offered(brain.verbs.all()))}
        texts |= {text for text, _ in ranking.labelled((), "not_done.txt")}
    assert len(texts) - len(vectors.shipped([*texts])) < 40, "Run bin/embed_examples.py"


def test_vectors_of_another_model_are_not_mixed_in():
    import numpy

    made = vectors.of(["quiz me on my notes", "new"], lambda texts: numpy.eye(384)[: len(texts)])
    assert (made == numpy.eye(384)[:2]).all()


def test_claude_is_not_asked_when_rules_are_sure(brain, claude):
    assert brain("intent", "write an article about tides").code == 0
    assert not claude.requests


def reading(verb, **arguments):
    given = [{"name": name, "value": value} for name, value in arguments.items()]
    return json.dumps({"verb": verb, "arguments": given})


@pytest.mark.parametrize(
    "bad",
    [
        reading("publish", accept_yellow="true"),
        reading("write", topic="x", notes="/somewhere/else"),
        reading("write", topic="x", format="opera"),
        reading("route", text="x"),
    ],
)
def test_code_rejects_what_the_model_may_not_say(brain, claude, bad):
    claude.queue(bad, reading("write", topic="fog"))
    opinion = brain("intent", "hmm fog zorp", "--json").json
    assert (opinion["verb"], opinion["args"], opinion["method"]) == ("write", ["fog"], "model")
    assert [body["output_config"]["effort"] for body in claude.requests] == ["low", "low"]
