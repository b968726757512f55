"""All that a reader will see of an article is checked, however its file is wrapped."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES

TOPIC = "how spring and neap tides arise from the sun and the moon and why they matter"


@pytest.fixture
def article(brain):
    flags = ("--notes", EXAMPLES / "tides", "--no-model", "--auto", "--json")
    return Path(brain("write", TOPIC, *flags).json["article"])


def added(text, markdown):
    return text.replace("## References", f"{markdown}\n\n## References")


def flagged(brain, article):
    sentences = brain("grounding", article, "--json").json["sentences"]
    return [each for each in sentences if each["verdict"] not in ("supported", "voice")]


@pytest.mark.parametrize("invented", ["987 metres", "“the sea never sleeps”"])
def test_an_invented_figure_or_quotation_is_flagged_wherever_it_is_shown(article, brain, invented):
    text = article.read_text()
    text = re.sub(r"(?m)^# .*", f"# Tides of {invented}\n\n### A deck of {invented}", text)
    text = text.replace("lang: en", f"lang: en\ndescription: All about {invented}")
    shown = [
        f"## A heading of {invented}",
        f"![A caption of {invented}](image: a bay)",
        f"| A header of {invented} |\n|---|",
        f"Why do tides reach {invented}?",
        f":::tip A callout of {invented}\n:::",
        f"> [!note] An alert of {invented}",
        f"Spring tides occur around new moon and full moon, at `{invented}`.[^2]",
    ]
    article.write_text(added(text, "\n\n".join(shown)))
    found = flagged(brain, article)
    assert [each["place"] for each in found] == [
        *("description", "title", "deck", "heading", "caption", "table header", "paragraph"),
        *("callout title", "callout title", "paragraph"),
    ]
    assert [each for each in found if invented not in " ".join(each["reasons"])] == []
    reasons = brain("vitals", article, "--json").json["reasons"]
    assert sum(each["check"] == "citations" for each in reasons) == len(found)


def test_a_heading_may_be_numbered_or_count_or_repeat_what_the_author_vouches_for(article, brain):
    shown = [
        "## 7. Two things to know",
        "## Step 9: look",
        "## My 4,321 miles",
        "I have sailed 4,321 miles.[^own]",
    ]
    article.write_text(added(article.read_text(), "\n\n".join(shown)))
    assert flagged(brain, article) == []


@pytest.mark.parametrize("command", [("fold", "-s", "-w", "72"), ("fmt",), ("fmt", "-w", "50")])
def test_rewrapping_changes_no_verdict_and_no_page(article, brain, workspace, command):
    if not shutil.which(command[0]):
        pytest.skip(f"This machine has no {command[0]}.")

    def wrap(text):
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        article.write_text(done.stdout)

    def sentences():
        found = brain("grounding", article, "--json").json["sentences"]
        return [(each["text"], each["verdict"], each["sources"]) for each in found]

    text, before = article.read_text(), sentences()
    wrap(added(text, "Neap tides reach 987 metres.[^1]"))
    assert brain("vitals", article, "--json").json["verdict"] == "RED"
    wrap(text)
    assert sentences() == before
    assert brain("vitals", article, "--json").json == {"verdict": "GREEN", "reasons": []}
    assert brain("publish", article, "--to", "site", "--auto").code == 0
    [page] = [each.read_text() for each in workspace.glob("site/**/how-*/index.html")]
    assert f"{TOPIC.capitalize()}</h1>" in page
    assert not re.search(r"task:|src:|\[\^", page)
