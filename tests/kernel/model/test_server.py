"""The loopback server must refuse what the API refuses, or the other tests prove little."""

import anthropic
import pytest

from tests.servers.anthropic import AnthropicServer, Reply

ASK = {"role": "user", "content": "Hello"}
BODY = {"model": "claude-sonnet-5-5", "max_tokens": 100, "messages": [ASK]}
TOOL = {"name": "look", "input_schema": {"type": "object"}}
CALL = {
    "role": "assistant",
    "content": [{"type": "tool_use", "id": "1", "name": "look", "input": {}}],
}
RESULT = {"type": "tool_result", "tool_use_id": "1", "content": "x"}
MARKED = {"type": "text", "text": "x", "cache_control": {"type": "ephemeral"}}
CITED = {"type": "search_result", "source": "a", "title": "a", "citations": {"enabled": True}}


def user(*content):
    return {"role": "user", "content": list(content)}


def shape(**schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


@pytest.fixture
def client():
    with (
        AnthropicServer(lambda _: Reply("Hi", thinking="Hm."), window=1000) as server,
        anthropic.Anthropic(base_url=server.url, api_key=server.env["ANTHROPIC_API_KEY"]) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"extra_headers": {"Authorization": "Bearer wrong"}}, "401"),
        ({"extra_headers": {"anthropic-version": "1999-01-01"}}, "anthropic-version"),
        ({"model": "claude-2"}, "404"),
        *[({"extra_body": {name: 1}}, name) for name in ("temperature", "top_p", "top_k")],
        ({"messages": [ASK, {"role": "assistant", "content": "{"}]}, "prefill"),
        ({"tools": [TOOL], "tool_choice": {"type": "any"}}, "forced"),
        ({"tools": [TOOL, TOOL]}, "unique"),
        ({"tools": [TOOL | {"name": "look up"}]}, "bad name"),
        ({"tools": [TOOL | {"strict": True}]}, "additionalProperties"),
        ({"thinking": {"type": "disabled"}}, "disabled"),
        (shape(type="object"), "additionalProperties"),
        (shape(type="array", items={"type": "integer", "minimum": 1}), "bounds"),
        (shape(**{"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/A"}}}), "recursion"),
        (shape(type="string") | {"messages": [user(CITED)]}, "citations"),
        ({"system": [MARKED] * 4, "cache_control": {"type": "ephemeral"}}, "at most 4"),
        ({"messages": [user(RESULT)]}, "do not match"),
        ({"messages": [ASK, CALL, ASK]}, "do not match"),
        ({"messages": [ASK, CALL, user(MARKED, RESULT)]}, "come first"),
        ({"messages": [user({"type": "text", "text": " "})]}, "text blocks"),
        ({"messages": [user()]}, "non-empty content"),
        ({"messages": [user(MARKED | {"parsed_output": None})]}, "parsed_output"),
        ({"system": "word " * 1000}, "too long"),
    ],
)
def test_the_server_refuses(client, change, reason):
    with pytest.raises(anthropic.APIStatusError, match=reason):
        client.messages.create(**BODY | change)


def test_an_older_model_may_be_forced_and_prefilled(client):
    older = {"model": "claude-haiku-4-5", "messages": [ASK, {"role": "assistant", "content": "{"}]}
    reply = client.messages.create(**BODY | older, tools=[TOOL], tool_choice={"type": "any"})
    assert reply.stop_reason == "end_turn"


def test_thinking_is_bound_to_its_words_and_its_history(client):
    content = [block.to_dict() for block in client.messages.create(**BODY).content]
    body = BODY | {"messages": [ASK, {"role": "assistant", "content": content}, ASK]}
    assert client.messages.create(**body).stop_reason == "end_turn"
    for change in ({"system": "New."}, {"tools": [TOOL]}):
        with pytest.raises(anthropic.BadRequestError, match="history changed"):
            client.messages.create(**body | change)
    content[0]["thinking"] = "Edited."
    with pytest.raises(anthropic.BadRequestError, match="signature"):
        client.messages.create(**body)


def test_a_short_prefix_misses_the_cache(client):
    usages = [client.messages.create(**BODY, system=[MARKED]).usage for _ in range(2)]
    assert usages[0].cache_creation_input_tokens == usages[1].cache_read_input_tokens == 0
