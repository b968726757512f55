"""What is asked of the API: effort, room, strict tools and its own web search."""

from typing import Literal

import pytest
from pydantic import BaseModel, Field, create_model

from organism import BrainError, Prompt, Tool
from organism.kernel.model.web_search import ClaudeSearch
from tests.servers.anthropic import Reply
from tests.servers.anthropic_rules import effort

QUICK = Prompt("Be brief.", "Why are there tides?", effort="low")


class Tide(BaseModel):
    kind: Literal["spring", "neap"]
    days: int = Field(1, ge=1)


def test_a_prompt_chooses_its_effort(run, server):
    server.queue("The Moon.", '{"kind": "neap"}', "The Moon.")
    run.model().text(QUICK)
    run.model().structured(QUICK, Tide)
    run.model().text(Prompt("Be thorough.", "Why?"))
    assert [effort(body) for body in server.requests] == ["low", "low", None]
    assert "format" in server.requests[1]["output_config"]


def test_a_reply_kept_before_prompts_had_an_effort_is_still_found(run, server):
    server.queue("The Moon.")
    run.model().text(Prompt(QUICK.system, QUICK.user))
    assert run.model().text(QUICK) == "The Moon."


def test_a_model_that_takes_no_effort_is_asked_without(run, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_MODEL", "claude-haiku-4-5")
    server.queue("The Moon.", '{"kind": "neap"}')
    model = run.model()
    assert model.text(QUICK) == "The Moon."
    assert model.structured(QUICK, Tide).kind == "neap"
    assert [effort(body) for body in server.requests] == ["low", None, None]


def test_long_thinking_leaves_room_for_the_reply(run, server):
    server.queue(Reply("The Moon.", thinks=40_000))
    assert run.model().text(Prompt("", "Why?")) == "The Moon."


def test_a_prompt_that_fills_its_room_fits_the_real_window(run, server):
    server.window = 9_000
    server.queue("Yes.")
    model = run.model(context_tokens=9_000, max_tokens=100)
    assert model.text(Prompt("", "x" * model.room(Prompt("", "")))) == "Yes."


def test_tools_are_strict_as_far_as_the_api_allows(run, server):
    wide = create_model("Wide", **{f"n{number}": (int, 0) for number in range(24)})
    loose = create_model("Loose", counts=dict[str, int])
    shapes = {"tide": Tide, "wide": wide, "loose": loose} | {f"t{n}": Tide for n in range(22)}
    tools = [Tool(name, "A tool.", shape, repr, final=True) for name, shape in shapes.items()]
    server.queue(Reply(tools=[("tide", {"kind": "Neap"})]))
    assert run.model().tools(QUICK, tools, max_steps=1).text == "Tide(kind='neap', days=1)"
    strict = [tool.get("strict", False) for tool in server.requests[0]["tools"]]
    assert (strict[:3], sum(strict)) == ([True, False, False], 20)


def test_claude_searches_the_web_and_only_the_tools_results_count(run, server):
    found = [{"url": "https://tides.test/", "title": "Tides"}]
    server.queue(Reply("See https://made-up.test/", found=found))
    (hit,) = ClaudeSearch(None, run.model()).search("tides")
    assert (hit.address, hit.title, run.usage.calls) == ("https://tides.test/", "Tides", 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply("Sorry.", found="too_many_requests"), "too_many_requests"), ("Tides rise.", "search")],
)
def test_a_search_that_claude_did_not_make_is_an_error(run, server, reply, cause):
    server.responder = lambda _: reply
    with pytest.raises(BrainError, match=cause):
        ClaudeSearch(None, run.model()).search("tides")


def test_no_model_means_no_search_through_it(run, server):
    with pytest.raises(BrainError, match="--no-model"):
        ClaudeSearch(None, run.model("none")).search("tides")
    assert not server.requests
