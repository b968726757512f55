"""The author's voice outlasts the house layout and the review loop."""

import json
from pathlib import Path

import pytest

from tests.agents.write.author import answer, approval, draft, earlier, prompt, schema, stage

OPENINGS = ("Am I", "Was anyone", "Should you be", "Would a saint on a good day in my boots be")
MOODS = ("proud", "sorry about it", "even a little surprised", "cross", "calm", "so smug", "sad")
OPINIONS = [f"{opening} {mood}?" for mood in (*MOODS, "glad") for opening in OPENINGS]


@pytest.fixture
def piece(write, author, apiary):
    def run(*flags, **stages):
        def review(body):
            return json.dumps(approval(prompt(body)))

        author.responder = lambda body: ({"review": review} | stages).get(stage(body), answer)(body)
        return write("--auto", *flags, topic="swarming", notes=apiary)

    return run


@pytest.fixture
def profile(brain, workspace):
    def keep(prose):
        brain("init")
        (workspace / "profiles").mkdir(exist_ok=True)
        (workspace / "profiles" / "mine.md").write_text(prose)
        return "--profile", "mine"

    return keep


def opinionated(body):
    return "\n\n".join([draft(body), *OPINIONS])


def objecting(body):
    """A reviewer who objects to every opinion that is there."""
    if "issues" not in schema(body)["properties"]:
        return json.dumps(approval(prompt(body)))
    remark = {"profile": "character", "comment": "Too chatty.", "severity": "medium"}
    return json.dumps({"issues": [remark | {"quote": o} for o in OPINIONS if o in prompt(body)]})


def asked(author, name):
    return [body for body in author.finished if stage(body) == name]


@pytest.mark.parametrize(
    ("prose", "told_of_a_deck"),
    [
        ("No headings. I write straight through.", False),
        ("None has: section headings, lists.", False),
        ("Ich schreibe ohne Zwischentitel.", True),
    ],
)
def test_the_house_layout_gives_way_to_a_profile(piece, profile, author, prose, told_of_a_deck):
    done = piece(*profile(prose), draft=opinionated).json
    assert (done["iterations"], done["open"], done["verdict"]) == (1, [], "GREEN")
    (request,) = asked(author, "draft")
    assert ("**Deck.**" in json.dumps(request["system"])) == told_of_a_deck
    assert (len(request["messages"]) > 1) == told_of_a_deck


def test_a_gutted_draft_is_never_kept_and_every_issue_is_shown(piece, profile, author):
    done = piece(*profile("Chatty."), draft=opinionated, review=objecting, revision=draft).json
    assert all(each in Path(done["article"]).read_text() for each in OPINIONS)
    first, second = map(prompt, asked(author, "revision"))
    assert first.count("Too chatty.") == len(OPINIONS) == 32
    assert OPINIONS[0] in earlier(asked(author, "revision")[1])
    assert "A revision cut the piece" in second


def test_a_models_own_mark_is_refused_with_the_reason(piece, profile, author):
    done = piece(*profile("Chatty."), draft=lambda body: f"{opinionated(body)} I blush.[^own]")
    assert "Only the author may" in json.dumps(asked(author, "draft")[1]["messages"][-1])
    assert "Took `[^own]` off 1 sentence" in done.err
    assert Path(done.json["article"]).read_text().count("I blush.\n") == 1


def test_a_post_has_its_articles_argument_and_profile(piece, profile, author, brain):
    article = piece(*profile("Be salty."), draft=opinionated).json["article"]
    post = brain("write", "--from", article, "--auto", "--until", "draft", "--json").json
    for name in ("guideline", "draft"):
        request = asked(author, name)[-1]
        assert OPINIONS[3] in prompt(request).partition("<article>")[2]
        assert "Be salty." in json.dumps(request)
    assert "Profile: mine" in Path(post["task"], "guideline.md").read_text()
