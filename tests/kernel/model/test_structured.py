import json
from typing import Any, Literal

import pytest
from pydantic import BaseModel, Field, create_model

from organism.errors import ModelError
from organism.kernel.model.prompt import Prompt
from tests.servers.anthropic import Reply

PROMPT = Prompt("You grade.", "Grade this answer.")
GOOD = '{"score": 4, "reasons": [{"text": "uses {braces}"}]}'


class Reason(BaseModel):
    text: str = Field(min_length=1)
    kind: Literal["fact", "style"] | None = None


class Grade(BaseModel):
    score: int = Field(0, ge=0, le=5)
    reasons: list[Reason] = Field([], max_length=3)


class Tree(BaseModel):
    value: list["Tree"]


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here is {{my}} grade [1]:\n{GOOD}\nI did not send {{}}.",
        f'For the schema {{"type": "object"}}:\n{GOOD}',
        Reply(GOOD, thinking='Perhaps {"score": 1}.'),
    ],
)
def test_json_is_found_in_one_call_however_it_is_wrapped(run, server, reply):
    server.queue(reply)
    grade = run.model().structured(PROMPT, Grade)
    assert grade == Grade(score=4, reasons=[Reason(text="uses {braces}")])
    (body,) = server.requests
    assert "score" in body["output_config"]["format"]["schema"]["properties"]
    assert '"maximum":5' in body["system"][0]["text"]
    assert not run.told("chunk")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("I would say four.", "no JSON"),
        ('{"score": 4 "reasons": [{"text": "inner"}]}', "broken"),
        ('{"score": 9}', "score: Input should be less than or equal to 5"),
        ('Both: [{"score": 1}, {"score": 2}]', "does not fit"),
        pytest.param('{"a":' * 1500, "broken", id="deep"),
        (Reply('{"score": 1}', stop="schema_enforcement_failed"), "schema"),
    ],
)
def test_bad_json_is_repaired_twice_and_then_an_error(run, server, reply, problem):
    server.queue(reply, reply, reply, reply, GOOD)
    with pytest.raises(ModelError, match=problem):
        run.model().structured(PROMPT, Grade)
    assert len(server.requests) == 3
    assert run.model().structured(PROMPT, Grade).score == 4


def test_a_check_sees_the_validated_value(run, server):
    def reasoned(grade):
        if not grade.reasons:
            raise ValueError("Give a reason.")

    server.queue('{"score": 2}', GOOD)
    assert run.model().structured(PROMPT, Grade, check=reasoned).score == 4
    assert "Give a reason." in str(server.requests[1])


def test_truncated_json_is_blamed_on_its_length(run, server):
    server.queue(Reply(GOOD[:20], stop="max_tokens"))
    with pytest.raises(ModelError, match="cut off"):
        run.model().structured(PROMPT, Grade)


@pytest.mark.parametrize(
    ("schema", "reply"),
    [
        (Tree, '{"value":[{"value":[]}]}'),
        (create_model("Counts", value=dict[str, int]), '{"value":{"a":1}}'),
        (create_model("Pair", value=tuple[int, str]), '{"value":[1,"a"]}'),
        (create_model("Loose", value=(Any, ...)), '{"value":1}'),
    ],
)
def test_a_schema_that_the_api_cannot_enforce_is_asked_for_in_words(run, server, schema, reply):
    server.queue(reply)
    assert run.model().structured(PROMPT, schema).model_dump_json() == reply
    assert "output_config" not in server.requests[0]


def test_an_echo_of_the_schema_is_not_taken_for_an_empty_reply(run, server):
    server.queue(json.dumps(Grade.model_json_schema()), GOOD)
    assert run.model().structured(PROMPT, Grade).score == 4
    assert "repeats the schema" in run.told("status")[0]["message"]
    assert "the keys score, reasons" in json.dumps(server.requests[1]["messages"][-1])


def test_a_choice_in_another_letter_case_costs_no_second_call(run, server):
    server.queue('{"reasons": [{"text": "Fact", "kind": "Fact"}]}')
    assert run.model().structured(PROMPT, Grade).reasons == [Reason(text="Fact", kind="fact")]


@pytest.mark.parametrize(("count", "field"), [(25, (int, 0)), (17, (int | None, ...))])
def test_a_schema_past_the_apis_size_is_asked_for_in_words(run, server, count, field):
    names = [f"n{number}" for number in range(count)]
    server.queue(json.dumps(dict.fromkeys(names, 1)))
    wide = create_model("Wide", **dict.fromkeys(names, field))
    assert run.model().structured(PROMPT, wide).n0 == 1
