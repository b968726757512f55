import sys

import pytest

from organism.kernel import graph_cache


@pytest.fixture
def new_process(monkeypatch):
    return lambda: monkeypatch.setattr(graph_cache, "_passed", set())


def test_an_unchanged_graph_is_not_validated_again(brain, new_process, monkeypatch):
    assert brain("intake", "an idea").code == 0
    new_process()
    monkeypatch.setitem(sys.modules, "networkx", None)
    assert brain("intake", "a second thought").code == 0
    monkeypatch.setattr(graph_cache, "_RULES", b"those of a later release")
    assert "networkx" in brain("intake", "one more").err


def test_a_cycle_added_after_a_pass_is_refused(brain, workspace, new_process):
    brain("new", "conductor", "echo")
    assert brain("intake", "an idea").code == 0
    assert (workspace / ".brain" / "graph.sound").exists()
    new_process()
    registry = workspace / "registry.toml"
    entry = '[agents.echo]\npath = "agents/conductors/echo"\nsummary = "x"\nhands_off = ["echo"]\n'
    registry.write_text(entry)
    assert brain("intake", "a second thought").code == 0  # It is out of this one's reach.
    assert "cycle" in brain("echo", "tides").err
