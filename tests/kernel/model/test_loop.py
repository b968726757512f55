import pytest
from pydantic import BaseModel

from organism.errors import InputError, ModelError, RuleError
from organism.kernel.model.prompt import Prompt, Tool
from organism.kernel.model.service import LoopResult
from tests.servers.anthropic import Reply

PROMPT = Prompt("You research.", "Find out about tides.")


class Query(BaseModel):
    words: str


def look_up(query):
    if query.words == "missing":
        raise InputError("No such note.")
    if query.words == "forbidden":
        raise RuleError("research", "graph", "It may not consult that.")
    return {"long": "tide " * 2500, "nothing": ""}.get(query.words, f"found {query.words}")


TOOLS = [Tool("search", "Search.", Query, look_up), Tool("end", "End.", Query, look_up, final=True)]


def call(words, name="search", **more):
    return Reply(tools=[(name, {"words": words})], **more)


def loop(run, max_steps=5, **settings):
    return run.model(**settings).tools(PROMPT, TOOLS, max_steps=max_steps)


def test_thinking_is_replayed_to_a_model_that_binds_it_also_on_resume(run, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_MODEL", "claude-sonnet-5-6")
    server.queue(call("long", thinking="Search.", text="\n"), call("moon", thinking=""))
    assert loop(run, max_steps=2) == LoopResult("", "cap")
    server.queue("The Moon.")
    assert loop(run) == LoopResult("The Moon.", "done")
    first, second, third = (body["messages"] for body in server.requests)
    assert (third[:1], third[:3]) == (first, second)
    assert [third[turn]["content"][0]["thinking"] for turn in (1, 3)] == ["Search.", ""]
    assert run.usage.cache_read_tokens > 3000


def test_a_final_tool_ends_the_loop_only_when_it_succeeds(run, server):
    server.queue(call("missing", "end"), call("moon", "end"))
    assert loop(run) == LoopResult("found moon", "final")
    assert run.events[-2:] == [
        ("tool_call", {"name": "end", "args": {"words": "moon"}}),
        ("tool_result", {"name": "end", "result": "found moon"}),
    ]


def test_every_call_in_a_step_gets_its_result_or_its_error(run, server):
    calls = [("search", {"words": "nothing"}), ("search", {"words": "missing"})]
    server.queue(Reply(tools=[*calls, ("search", {}), ("fetch", {})]), "")
    assert loop(run) == LoopResult("", "done")
    results = server.requests[1]["messages"][-1]["content"]
    assert [(result["is_error"], result["content"]) for result in results] == [
        (False, "(no output)"),
        (True, "No such note."),
        (True, "Invalid arguments: words: Field required."),
        (True, "There is no such tool. The tools are: search, end."),
    ]


def test_a_broken_rule_is_not_handed_to_the_model(run, server):
    server.queue(call("forbidden"))
    with pytest.raises(RuleError):
        loop(run)


def test_a_truncated_step_runs_no_tool_and_alone_is_asked_again(run, server):
    server.queue(call("moon"), call("su", stop="max_tokens"), "Done.")
    with pytest.raises(ModelError, match="cut off"):
        loop(run)
    assert loop(run).stopped == "done"
    assert {data["args"]["words"] for data in run.told("tool_call")} == {"moon"}
    assert len(server.requests) == 3


def test_a_step_that_failed_its_schema_runs_no_tool(run, server):
    server.queue(call("su", stop="schema_enforcement_failed"), call("sun", "end"))
    assert loop(run) == LoopResult("found sun", "final")
    assert len(run.told("tool_call")) == 1


def test_the_loop_ends_when_the_window_is_full(run, server):
    server.queue(call("long"))
    assert loop(run, context_tokens=4000) == LoopResult("", "full")
    assert len(server.requests) == 1


def test_a_loop_that_the_server_found_full_is_not_paid_for_again(run, server):
    server.queue(call("moon"), Reply("The", stop="model_context_window_exceeded"))
    assert loop(run) == loop(run) == LoopResult("", "full")
    assert len(server.requests) == 2


def test_a_server_that_drops_the_tools_is_noticed(run, server):
    server.queue("Tides are nice.")
    assert loop(run) == LoopResult("Tides are nice.", "unused")
    assert "chat template" in run.told("status")[0]["message"]
