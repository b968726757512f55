"""The review loop, the voice, formats, and changes to a saved article."""

import json
import re
from pathlib import Path

import pytest

from organism.packs.writing.text.layout import post_text
from organism.text import frontmatter
from organism.text.markdown import blocks
from tests.agents.write.author import answer, draft, earlier, prompt, sources, stage
from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply
from tests.servers.web import WebServer

FALSE = "Spring tides rise 47 metres.[^1]"
TWO_PARAGRAPHS = ("--instructions", "two paragraphs, no figures, no callouts")


def script(author, **stages):
    author.responder = lambda body: stages.get(stage(body), answer)(body)


def asked(author, name):
    return [body for body in author.finished if stage(body) == name]


def short(body):
    """A draft with no fault, given TWO_PARAGRAPHS."""
    title, *claims = draft(body).split("\n\n")
    return "\n\n".join([title, claims[0], claims[1]])


def text(outcome):
    return Path(outcome.json["article"]).read_text()


def test_a_false_figure_goes_back_to_the_writer_and_the_loop_ends_when_it_is_mended(write, author):
    script(author, draft=lambda body: f"{short(body)} {FALSE}", revision=short)
    done = write("--auto", *TWO_PARAGRAPHS)
    assert (done.json["iterations"], done.json["open"], done.json["verdict"]) == (2, [], "GREEN")
    assert "47" in prompt(asked(author, "revision")[0]).partition("<issues>")[2]
    task = Path(done.json["task"])
    assert FALSE in (task / "drafts" / "1.md").read_text()
    assert (
        json.loads((task / "reviews" / "1.json").read_text())["issues"][0]["rule"] == "unsupported"
    )


def test_a_reviewer_never_satisfied_stops_at_the_cap_with_the_best_draft(write, author, brain):
    script(author, revision=lambda body: f"{earlier(body)}\n\n{FALSE}")
    done = write("--auto", *TWO_PARAGRAPHS)
    assert done.json["iterations"] == 3
    assert "47 metres" not in text(done)
    assert done.json["open"]
    assert all(issue["comment"] in done.json["message"] for issue in done.json["open"])
    events = brain("runs", done.json["run"], "--json").json["events"]
    assert [e["data"]["iteration"] for e in events if e["type"] == "review"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("added", "verdict"),
    [
        (FALSE, "RED"),
        ("See https://example.org/tides for more.[^1]", "RED"),
        ("In 2019 I waited 14 days on a sandbank.", "YELLOW"),
        ("In 2019 I waited 14 days on a sandbank.[^own]", "YELLOW"),
    ],
)
def test_what_the_model_will_not_mend_is_never_green(write, author, added, verdict):
    script(author, draft=lambda body: f"{short(body)} {added}")
    done = write("--auto", *TWO_PARAGRAPHS)
    assert (done.json["verdict"], done.code) == (verdict, int(verdict == "RED"))
    assert "[^own]" not in text(done)


def test_a_true_fact_cited_to_the_neighbouring_source_is_flagged(write, author):
    def swapped(body):
        first, second = (f"[^{number}]" for number, _ in sources(body)[:2])
        return short(body).replace(second, first)

    script(author, draft=swapped)
    done = write("--auto", *TWO_PARAGRAPHS)
    assert [issue["rule"] for issue in done.json["open"]] == ["doubtful", "unjudged"]


def test_code_gives_no_finding_and_arrives_unchanged(write, author):
    code = '```sh\ncurl -H "Authorization: Bearer ${token}" /home/you/x  # [^9]  \n\n\n---\n```'
    script(author, draft=lambda body: f"{short(body)}\n\n{code}")
    done = write("--auto", *TWO_PARAGRAPHS)
    assert (done.json["open"], done.json["verdict"]) == ([], "GREEN")
    assert code in text(done)


def test_the_craft_the_profile_and_the_examples_reach_the_prompt(write, author, brain, workspace):
    write("--auto", "--until", "draft")
    shipped = asked(author, "draft")[0]
    assert "**Deck.**" in json.dumps(shipped["system"])
    assert [m["role"] for m in shipped["messages"]][:3] == ["user", "assistant", "user"]
    for name, words in (
        ("prompts/craft.md", "Rhyme throughout."),
        ("profiles/salt.md", "Be salty."),
    ):
        (workspace / name).parent.mkdir(exist_ok=True)
        (workspace / name).write_text(words)
    write("--auto", "--until", "draft", "--profile", "salt")
    system = json.dumps(asked(author, "draft")[1]["system"])
    assert "Rhyme throughout." in system
    assert "Be salty." in system
    assert write("--profile", "pepper").code == 2


def test_a_brief_obeys_a_count_of_paragraphs(write):
    done = write("--no-model", "--auto", "--instructions", "three paragraphs, no figures")
    cited = [b for b in blocks(text(done)) if b.kind == "paragraph" and len(b.text) > 90]
    assert (len(cited), done.json["open"]) == (3, [])


def test_a_post_comes_from_an_articles_research_and_leaves_the_article(write, brain):
    article = write("--no-model", "--auto").json["article"]
    post = brain("write", "--from", article, "--no-model", "--auto", "--json")
    assert (post.json["verdict"], post.json["open"]) == ("GREEN", [])
    assert post.json["article"] != article
    pasted = post_text(text(post))
    assert len(pasted.partition("\n")[0]) <= 210 < len(pasted) <= 3000
    assert not re.search(r"[#*]|\[\^", pasted)


def test_the_compositions_fix_their_arguments(brain):
    common = ("--notes", EXAMPLES, "--no-model", "--auto", "--json")
    gathered = brain("research", "neap tides", *common).json
    assert (gathered["article"], Path(gathered["task"], "research.md").exists()) == (None, True)
    page = brain("docs", "HTTP caching", *common)
    assert (frontmatter.split(text(page))[0]["format"], page.json["verdict"]) == ("docs", "GREEN")


def test_a_revision_is_restated_waits_for_a_yes_and_keeps_the_old(write, author, brain, workspace):
    script(author, draft=short, revision=lambda body: earlier(body).replace("Two Kinds", "Sorts"))
    file = Path(write("--auto", *TWO_PARAGRAPHS).json["article"])
    mine = "I sail on neaps.[^own]"
    before = (
        file.read_text().replace("[^1]", f"[^1] {mine}", 1).replace("lang:", "tags: [sea]\nlang:")
    )
    file.write_text(before)
    calls = len(author.requests)
    parked = brain("write", "--revise", file, "--instructions", "a new title", "--auto", "--json")
    assert "a new title" in parked.json["checkpoint"]["question"]
    assert (brain("resume").code, len(author.requests), file.read_text()) == (3, calls, before)
    done = brain("resume", "--answer", "yes", "--json")
    assert (done.json["article"], done.json["verdict"]) == (str(file), "GREEN")
    assert "# Sorts of Tide" in text(done)
    assert mine in text(done)
    assert frontmatter.split(text(done))[0]["tags"] == ["sea"]
    assert [path.read_text() for path in workspace.glob("articles/.earlier/*")] == [before]


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        ("make it shorter", lambda old, new: len(new) < 0.8 * len(old)),
        ('call it "Fortnight"', lambda old, new: "# Fortnight\n" in new),
        ("drop the section on neap tides", lambda old, new: "## Neap tides" not in new),
        ("add something about tide tables", lambda old, new: "## Tide tables" in new),
    ],
)
def test_revising_without_a_model(write, brain, change, holds):
    first = write("--no-model", "--auto")
    old = text(first)
    brain("write", "--revise", first.json["article"], "--instructions", change, "--no-model")
    assert brain("resume", "--answer", "yes", "--json").json["verdict"] == "GREEN"
    assert holds(old, text(first))


def test_a_revision_that_needs_a_model_says_what_can_be_done_without(write, brain):
    article = write("--no-model", "--auto").json["article"]
    refused = brain("write", "--revise", article, "--instructions", "be funnier", "--no-model")
    assert refused.code == 2
    assert "shorter" in refused.err


def test_the_draft_checkpoint_gives_the_open_issues_that_it_lists(write, author, brain):
    script(author, draft=lambda body: f"{short(body)} {FALSE}")
    write(*TWO_PARAGRAPHS)
    brain("resume")
    parked = brain("resume", "--json").json
    assert parked["checkpoint"]["name"] == "draft"
    assert "unsupported" in [issue["rule"] for issue in parked["open"]]
    assert all(issue["comment"] in parked["checkpoint"]["question"] for issue in parked["open"])


def test_a_server_that_refuses_tools_gets_the_fixed_order(write, author):
    refusal = Reply("registry.ollama.ai/library/small:latest does not support tools", status=400)
    script(author, research=lambda body: refusal)
    with WebServer() as site:
        done = write("--auto", "--until", "research", "--instructions", f"see {site.url}/gone")
    assert done.code == 0
    assert "cannot call tools" in done.err
    assert "spring" in Path(done.json["task"], "research.md").read_text().partition(">")[2]


def test_a_rewording_that_the_model_failed_to_judge_is_not_green(write, author):
    script(author, draft=lambda body: short(body).replace(".[^", ", in short.[^", 1))
    done = write("--auto", *TWO_PARAGRAPHS)
    assert [issue["rule"] for issue in done.json["open"]] == ["unjudged"]
    assert (done.json["verdict"], done.json["iterations"]) == ("YELLOW", 1)


@pytest.mark.parametrize("closing", ["\n```", ""])
def test_a_draft_inside_a_code_fence_is_taken_out_of_it(write, author, closing):
    script(author, draft=lambda body: f"```markdown\n{short(body)}{closing}")
    done = write("--auto", *TWO_PARAGRAPHS)
    assert (done.json["verdict"], len(asked(author, "draft"))) == ("GREEN", 1)
    assert "```" not in text(done)
