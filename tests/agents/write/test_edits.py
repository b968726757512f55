"""Every edit counts, at any stage, or the run says why not and offers to make the file again."""

import json
import re
from pathlib import Path

import pytest

from organism.text import frontmatter
from tests.agents.write.author import answer, earlier, prompt, stage

MINE = "I would check the hives weekly.[^own]"
QUOTED = "each sentence is quoted"


def adding(words):
    return lambda text: text.replace("\n## References", f"\n{words}\n\n## References")


def text(outcome):
    return Path(outcome.json["article"]).read_text()


@pytest.fixture
def at_draft(write, brain, apiary):
    """A run that waits at its draft's sign-off."""

    def start(*flags):
        task = write("--auto", "--until", "draft", *flags, topic="swarming", notes=apiary)
        file = Path(task.json["task"], "task.md")
        file.write_text(file.read_text().replace("safe", "supervised"))
        return brain("write", "--task", task.json["task"], "--auto", "--json", *flags)

    return start


def finish(brain, *answers):
    for each in answers:
        outcome = brain("resume", "--answer", each, "--json")
    assert outcome.json["status"] == "done", outcome.json["message"]
    return outcome


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("redraft", ["yes", "no"])
def test_research_edited_after_the_draft_is_told_of(at_draft, brain, edit, redraft, released):
    parked = at_draft("--no-model")
    if released:  # Release 0.1.0's ledger has digests alone.
        ledger = Path(parked.json["task"], ".made.json")
        entries = json.loads(ledger.read_text())
        ledger.write_text(json.dumps({k: v for k, v in entries.items() if len(k) == 16}))
    edit(parked, adding(MINE))
    edit(parked, lambda text: f"{text}\nHive 4 never swarmed.\n", "research.md")
    asked = brain("resume", "--json").json["checkpoint"]
    assert (asked["name"], "Redraft?" in asked["question"]) == ("redraft", True)
    article = text(finish(brain, *["yes", "yes"] if redraft == "yes" else ["no"]))
    assert ("Hive 4" in article, MINE in article) == (redraft == "yes", redraft == "no")
    kept = [path.read_text() for path in Path(parked.json["task"]).rglob("draft*.md")]
    assert any(MINE in each for each in kept)


def test_a_model_redrafts_from_the_persons_own_version(at_draft, author, brain, edit):
    parked = at_draft()
    edit(parked, lambda text: adding(MINE)(text).replace("lang:", "tags: [bees]\nlang:"))
    edit(parked, lambda text: text.replace("Tone: plain", "Tone: rueful"), "guideline.md")
    brain("resume")
    done = finish(brain, "yes", "yes")
    request = next(prompt(body) for body in author.finished if "<change>" in prompt(body))
    assert "rueful" in request
    assert MINE in text(done)
    assert frontmatter.split(text(done))[0]["tags"] == ["bees"]


def test_an_outline_edited_after_the_research_is_told_of(write, brain, edit, apiary):
    write("--no-model", topic="swarming", notes=apiary)
    parked = brain("resume", "--json")
    edit(parked, lambda text: f"{text}\nHive 4 never swarmed.\n")
    edit(
        parked, lambda text: text.replace("## Outline\n", "## Outline\n\n- Feeding"), "guideline.md"
    )
    assert "Research again?" in brain("resume", "--json").json["checkpoint"]["question"]
    again = brain("resume", "--answer", "yes", "--json").json["checkpoint"]
    assert "Autumn syrup" in Path(again["file"]).read_text()


@pytest.mark.parametrize("replace", ["yes", "no"])
def test_a_draft_edited_during_a_model_call_is_asked_about(at_draft, author, brain, edit, replace):
    def meanwhile(body):
        if stage(body) == "draft":
            edit(parked, adding(MINE))
        return answer(body)

    parked = at_draft()
    edit(parked, lambda text: text.replace("Tone: plain", "Tone: rueful"), "guideline.md")
    author.responder = meanwhile
    asked = brain("resume", "--json")
    assert (asked.code, asked.json["checkpoint"]["name"]) == (3, "overwrite")
    assert (MINE in text(finish(brain, replace, "yes"))) == (replace == "no")


def test_an_article_edited_while_it_is_revised_is_asked_about(write, author, brain, apiary):
    def meanwhile(body):
        if stage(body) != "revision":
            return answer(body)
        if MINE not in file.read_text():
            file.write_text(adding(MINE)(file.read_text()))
        return earlier(body).replace("Two Kinds", "Sorts")

    file = Path(write("--auto", topic="swarming", notes=apiary).json["article"])
    author.responder = meanwhile
    brain("write", "--revise", file, "--instructions", "a new title")
    asked = brain("resume", "--answer", "yes", "--json")
    assert (asked.code, MINE in file.read_text(), "Sorts" in file.read_text()) == (3, True, False)
    finish(brain, "again")
    assert (MINE in file.read_text(), "# Sorts" in file.read_text()) == (True, True)


@pytest.mark.parametrize("between", [" ", "\n", "\n\n"])
def test_a_second_typed_fact_leaves_the_first_a_source(write, brain, edit, apiary, between):
    first, second = "Hive 4 never swarmed.", "Hive 5 swarmed 3 times."
    gathered = write("--no-model", "--auto", "--until", "research", topic="swarming", notes=apiary)
    edit(gathered, lambda text: f"{text}\n{first}\n", "research.md")
    done = brain("write", "--task", gathered.json["task"], "--no-model", "--auto", "--json")
    edit(done, lambda text: text.replace(first, f"{first}{between}{second}"), "research.md")
    assert brain("vitals", done.json["article"], "--json").json["verdict"] == "GREEN"
    edit(done, lambda text: text.replace(first, ""), "research.md")
    assert brain("vitals", done.json["article"], "--json").json["verdict"] == "RED"


def test_the_title_line_is_honoured(at_draft, brain, edit):
    edit(at_draft("--no-model"), lambda text: re.sub("title: .*", "title: 'Bees: a *loss*'", text))
    done = finish(brain, "yes")
    assert Path(done.json["article"]).name == "bees-a-loss.md"
    assert frontmatter.split(text(done))[0]["title"] == "Bees: a *loss*"
    assert QUOTED in text(done)


def test_a_brief_edited_as_a_draft_says_so(at_draft, brain, edit):
    edit(at_draft("--no-model"), adding(MINE))
    done = finish(brain, "yes")
    assert (QUOTED in text(done), "edited since" in text(done)) == (False, True)
    assert done.json["verdict"] == "GREEN"


def test_a_brief_edited_once_saved_says_so_in_public(write, brain, apiary, workspace):
    file = Path(write("--no-model", "--auto", topic="swarming", notes=apiary).json["article"])
    for edited in (False, True):
        file.write_text(adding(MINE * edited)(file.read_text()))
        assert brain("publish", file, "--to", "site", "--no-model").code == 0
        page = (workspace / "site" / "posts" / "swarming" / "index.html").read_text()
        assert (QUOTED in page, "edited since" in page) == (not edited, edited)
