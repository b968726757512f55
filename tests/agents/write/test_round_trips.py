"""What the model is asked and shown on the way to a draft, and what code does without it."""

import json
import re
from pathlib import Path

from tests.agents.write.author import answer, approval, guideline, prompt, stage
from tests.agents.write.vault import keep

PLAIN = ("--instructions", "no headings, no deck")


def stages(author):
    return [stage(body) for body in author.finished]


def reworded(asked):
    number = re.findall(r'<source number="(\d+)"', asked.partition("12 kg")[0])[-1]
    return (
        f"# The May swarm\n\nWe lost about 12 kg of honey.[^{number}] "
        f"It took the colony 6 weeks to recover.[^{number}]"
    )


def planning(author, outline, **more):
    def respond(body):
        if stage(body) == "guideline":
            return json.dumps(json.loads(guideline(body)) | {"outline": outline, "words": 30})
        return more.get(stage(body), answer)(body)

    author.responder = respond


def test_an_article_from_notes_takes_a_call_to_plan_one_to_write_and_two_reviews(
    write, author, apiary
):
    planning(
        author,
        ["Timeline"],
        draft=lambda body: reworded(prompt(body)),
        review=lambda body: json.dumps(approval(prompt(body))),
    )
    done = write("--auto", *PLAIN, topic="swarming", notes=apiary).json
    assert (done["iterations"], done["verdict"]) == (1, "GREEN"), done["message"]
    assert stages(author) == ["guideline", "draft", "review", "review"]


def test_the_planner_sees_what_notes_with_empty_names_say(write, author, apiary):
    write("--until", "guideline", topic="swarming", notes=apiary)
    shown = prompt(author.finished[0])
    assert "9 queen cells" in shown
    assert "12 kg of honey" in shown
    assert "dentist" not in shown


def test_a_short_note_comes_whole_among_many_and_one_call_chooses_for_all_headings(
    write, author, apiary
):
    def choose(body):
        source = re.search(r'id="(s\d+)">\n.*> timeline', prompt(body))[1]
        quote = {
            "source": source,
            "quote": "the bees left hive 2",
            "heading": "timeline and impact",
        }
        return json.dumps({"quotes": [quote]})

    padding = "The scouts were out early, and the hives were loud all day. " * 20
    keep(apiary, {f"Season {n}.md": f"#swarming\n\n{padding}{n}\n" for n in range(10)})
    planning(author, ["timeline and impact", "scouts"], synthesis=choose)
    done = write("--auto", "--until", "research", topic="swarming", notes=apiary).json
    research = Path(done["task"], "research.md").read_text()
    assert stages(author) == ["guideline", "synthesis"]
    assert "The brood box may have been full." in research
    assert "todo" not in research


def test_research_without_a_model_streams_and_shows_its_steps(write, brain):
    done = write("--no-model", "--auto", "--until", "research").json
    events = brain("runs", done["run"], "--json").json["events"]
    events = [event for event in events if event["stage"] == "research"]

    def of(kind, key):
        return [event["data"][key] for event in events if event["type"] == kind]

    assert of("tool_call", "name") == of("tool_result", "name")
    assert [*dict.fromkeys(of("tool_call", "name"))] == ["retrieve_content", "cite", "done"]
    assert len(of("chunk", "text")) == Path(done["task"], "research.md").read_text().count("### [")
