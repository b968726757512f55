import pytest

from tests.conftest import EXAMPLES


@pytest.fixture
def retrieval(brain):
    brain("ingest", EXAMPLES)
    return lambda *args: brain("retrieval", *args)


def test_a_passage_names_the_lines_that_it_came_from(retrieval):
    outcome = retrieval("what is a neap tide?", "-k", 2, "--json")
    assert (outcome.code, outcome.json["mode"], len(outcome.json["passages"])) == (0, "lexical", 2)
    best = outcome.json["passages"][0]
    first, last = best["lines"]
    lines = (EXAMPLES / best["source"]).read_text().split("\n")
    assert best["text"] == "\n".join(lines[first - 1 : last])
    assert f"{best['source']}:{first}" in retrieval("what is a neap tide?").out


def test_an_uncovered_query_says_so_and_exits_1(retrieval):
    for query in ("quasars", "how to water a cactus"):
        outcome = retrieval(query)
        assert outcome.code == 1
        assert outcome.out.startswith("The notes don't cover this.")


def test_menus_come_from_the_folders_and_titles(retrieval):
    topics = retrieval("--topics", "--json").json["topics"]
    assert [topic["name"] for topic in topics] == ["caching", "coffee", "tides"]
    subtopics = retrieval("--subtopics", "tides", "--json").json["subtopics"]
    assert sum(entry["passages"] for entry in subtopics) == topics[2]["passages"]


def test_it_needs_one_thing_to_do(brain):
    assert brain("retrieval").code == brain("retrieval", "tides", "--topics").code == 2
