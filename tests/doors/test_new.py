import runpy
import tomllib

import pytest

from organism import read_text

MINE = '# mine, café\n[compositions.find]\nverb = "retrieval"\nsummary = "Find"'


@pytest.mark.parametrize(("tier", "name"), [("faculty", "word-count"), ("conductor", "import")])
def test_a_new_agent_is_sound_and_passes_its_own_tests(brain, tmp_path_factory, tier, name):
    files = brain("new", tier, name, "--json").json["files"]
    assert brain("check").code == 0
    found = runpy.run_path(next(file for file in files if "/test_" in file))
    tests = [test for key, test in found.items() if key.startswith("test_")]
    assert tests
    for test in tests:
        test(tmp_path_factory.mktemp("empty"))


def test_a_new_faculty_is_in_help_the_graph_and_route(brain):
    brain("new", "faculty", "haiku", "--example", "count the syllables of this verse")
    assert "haiku" in brain("--help").out
    assert "haiku" in brain("graph").out
    assert brain("route", "count the syllables in my verse", "--json").json["verb"] == "haiku"


@pytest.mark.parametrize(
    "name", ["WordCount", "../up", "a b", "9", "", "é", "x" * 33, "vitals", "serve", "a\n"]
)
def test_a_bad_name_is_refused_with_a_good_one(brain, workspace, name):
    refused = brain("new", "faculty", name)
    assert refused.code == 2
    assert not workspace.exists()
    assert brain("new", "faculty", refused.err.split()[-1].rstrip(".")).code == 0


def test_nothing_is_overwritten(brain, shop):
    brain("new", "faculty", "mine")
    shop.register(MINE)
    (shop.root / "agents" / "conductors" / "stray").mkdir(parents=True)
    before = shop.snapshot()
    for tier, name in [("conductor", "mine"), ("faculty", "find"), ("conductor", "stray")]:
        assert brain("new", tier, name).code == 2
    assert shop.snapshot() == before


@pytest.mark.parametrize("text", ["[agents.half", "agents = {}", "[[agents]]"])
def test_a_registry_that_cannot_take_an_entry_is_left_alone(brain, shop, text):
    shop.register(text)
    assert brain("new", "faculty", "mine").code == 2
    assert (shop.root / "registry.toml").read_text() == f"{text}\n"
    assert not (shop.root / "agents").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_registry_keeps_what_it_had(brain, shop, encoding):
    registry, before = shop.root / "registry.toml", MINE.replace("\n", "\r\n").encode(encoding)
    registry.write_bytes(before)
    summary = 'Say "hi" \\ $name 🌊 [agents.x]'
    assert brain("new", "faculty", "mine", "--summary", summary).code == 0
    tables = tomllib.loads(read_text(registry))
    assert (tables["agents"]["mine"]["summary"], [*tables["compositions"]]) == (summary, ["find"])
    kept = next(shop.root.glob(".brain/earlier/*"), registry).read_bytes()
    assert kept.startswith(before)
    assert kept.count(b"\n") == kept.count(b"\r")
