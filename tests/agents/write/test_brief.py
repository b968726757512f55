"""Writing without a model."""

import re
from pathlib import Path

import pytest
from organism.agents.conductors.write.excerpts import Excerpt
from organism.agents.conductors.write.reading import PassageReading

from organism import Passage
from organism.packs.writing.text.citations import footnotes
from organism.text import frontmatter
from organism.text.markdown import plain
from organism.text.quotes import fold
from organism.text.sentences import sentences
from tests.conftest import EXAMPLES

SIGNATURE = "Written from my notes with organism-brain."


def article(outcome):
    return Path(outcome.json["article"]).read_text()


@pytest.mark.parametrize("topic", ["spring and neap tides", "eviction policies", "grind size"])
def test_every_sentence_stands_on_the_lines_that_it_cites(write, topic):
    done = write("--no-model", "--auto", topic=topic, notes=EXAMPLES)
    text = article(done)
    notes = footnotes(text)
    said = [s for s in sentences(text) if s.kind in ("paragraph", "item")]
    label, *claims, signature = said
    assert (done.code, done.json["verdict"]) == (0, "GREEN")
    assert label.text.startswith("An extractive brief")
    assert signature.text == SIGNATURE
    assert len(claims) >= 8
    for claim in claims:
        place = re.search(r"(\S+\.md), lines? (\d+)–?(\d*)", notes[claim.citations[0]].text)
        lines = (
            (EXAMPLES / place[1])
            .read_text()
            .split("\n")[int(place[2]) - 1 : int(place[3] or place[2])]
        )
        assert fold(claim.text) in fold(plain("\n".join(lines)))


def test_an_uncovered_topic_is_refused_and_nothing_is_written(write, workspace):
    refused = write("--no-model", "--auto", topic="quasars", notes=EXAMPLES)
    assert (refused.code, refused.json["status"]) == (1, "blocked")
    assert "coffee" in refused.json["message"]
    assert not [*workspace.glob("mind/*/*"), *workspace.glob("articles/*")]


def test_it_waits_at_each_checkpoint_in_turn(write, brain):
    outcome, seen = write("--no-model"), []
    while outcome.code == 3:
        seen.append(Path(outcome.json["checkpoint"]["file"]).name)
        outcome = brain("resume", "--json")
    assert seen == ["guideline.md", "research.md", "draft.md"]
    assert outcome.json["status"] == "done"


def test_the_guideline_sets_the_title_and_the_outline(write, brain, edit):
    def rewrite(text):
        top = text.partition("## Outline")[0].replace("# Spring and neap tides", "# Neaps", 1)
        return top + "## Outline\n\n1. Neap tides\n2. Tide tables\n"

    edit(write("--no-model"), rewrite)
    done = brain("resume", "--auto", "--json")
    assert Path(done.json["article"]).name == "neaps.md"
    assert re.findall("^## (.*)", article(done), re.M) == [
        "Neap tides",
        "Tide tables",
        "References",
    ]


def test_research_can_lose_a_source_and_gain_a_fact(write, brain, edit):
    write("--no-model")
    parked = brain("resume", "--json")
    research = Path(parked.json["checkpoint"]["file"]).read_text()
    entry, quote = re.search(r"### \[1\].*\n\n> (.{40}).*\n", research).group(0, 1)
    edit(parked, lambda text: text.replace(entry, "") + "\nOur slipway floods at springs.\n")
    done = brain("resume", "--auto", "--json")
    typed = next(s for s in sentences(article(done)) if "slipway" in s.text)
    assert quote not in article(done)
    assert "own note" in footnotes(article(done))[typed.citations[0]].text
    assert list(footnotes(article(done)))[:2] == ["1", "2"]
    assert done.json["verdict"] == "GREEN"


def test_a_reworded_quote_is_no_longer_credited_to_the_note(write, brain, edit):
    write("--no-model")
    edit(brain("resume", "--json"), lambda text: text.replace("at right angles", "far apart"))
    text = article(brain("resume", "--auto", "--json"))
    changed = next(s for s in sentences(text) if "far apart" in s.text)
    assert "research.md" in footnotes(text)[changed.citations[0]].text


def test_a_late_edit_redoes_what_depends_on_it_and_keeps_what_it_replaces(write, brain, edit):
    write("--no-model")
    brain("resume")
    at_draft = brain("resume", "--json")
    edit(at_draft, lambda text: text.replace("# Spring and neap tides", "# Tides"), "guideline.md")
    again = brain("resume", "--json")
    assert again.json["checkpoint"]["name"] == "draft"
    assert [path.name for path in Path(again.json["task"], "earlier").iterdir()] == ["draft.1.md"]
    assert "# Tides\n" in article(brain("resume", "--json"))


def test_text_added_below_the_signature_is_kept_and_signed_once(write, brain, edit):
    write("--no-model")
    brain("resume")
    edit(brain("resume", "--json"), lambda text: f"{text}\nGo and look.\n\n*{SIGNATURE}*\n")
    text = article(brain("resume", "--json"))
    assert text.count(SIGNATURE) == text.count("## References") == 1
    assert text.index("Go and look.") < text.index("## References")


def test_no_stops_the_run_and_it_can_be_asked_again(write, brain):
    run = write("--no-model").json["run"]
    assert brain("resume", "--answer", "no", "--json").json["status"] == "blocked"
    assert brain("resume", run, "--json").json["checkpoint"]["name"] == "guideline"


def test_the_command_to_go_on_names_a_workspace_that_would_not_be_found(write, tmp_path):
    early = write("--no-model", "--auto", "--until", "guideline", "--workspace", tmp_path / "w")
    assert early.json["message"].endswith(f" --workspace {tmp_path / 'w'}")


def test_until_stops_early_and_task_goes_on(write, brain):
    early = write("--no-model", "--auto", "--until", "research").json
    assert (early["status"], early["article"]) == ("done", None)
    assert not Path(early["task"], "draft.md").exists()
    later = brain("write", "--task", early["task"], "--no-model", "--auto", "--json").json
    assert later["task"] == early["task"]
    assert Path(later["article"]).exists()


@pytest.mark.parametrize(
    ("answer", "articles", "mine"), [("no", 1, 1), ("both", 2, 1), ("y", 1, 0)]
)
def test_an_article_is_never_replaced_unasked(write, brain, workspace, answer, articles, mine):
    first = Path(write("--no-model", "--auto").json["article"])
    first.write_text("My own edits.")
    assert write("--no-model", "--auto").json["checkpoint"]["name"] == "overwrite"
    assert brain("resume").code == 3
    brain("resume", "--answer", answer)
    texts = [path.read_text() for path in workspace.glob("articles/*.md")]
    kept = [path.read_text() for path in workspace.glob("articles/.earlier/*")]
    assert (len(texts), texts.count("My own edits.")) == (articles, mine)
    assert "My own edits." in texts + kept


def test_a_topic_is_only_text(write, workspace):
    topic = 'spring: "neap"\n../<tides> {{ moon }}'
    done = write("--no-model", "--auto", topic=topic)
    assert Path(done.json["article"]).parent == workspace / "articles"
    assert frontmatter.parse(article(done))[0]["title"].lower() == " ".join(topic.lower().split())


def test_notes_in_another_language_get_no_english(write, tmp_path):
    (tmp_path / "mareas.md").write_text(
        "# Las mareas\n\nLas mareas son el ascenso y el descenso periódico del nivel del mar. "
        "La Luna es la causa principal de las mareas en la Tierra.\n"
    )
    text = frontmatter.split(
        article(write("--no-model", "--auto", topic="mareas", notes=tmp_path))
    )[1]
    assert "Referencias" in text
    assert not re.search(r"\b(the|lines|notes|References)\b", text)


def test_the_signature_is_a_setting_and_may_be_empty(write, brain, workspace):
    brain("init")
    (workspace / "brain.toml").write_text('[write]\nsignature = ""\n')
    assert article(write("--no-model", "--auto")).rstrip().endswith("`)")


def test_a_setting_that_every_note_shares_does_not_choose_the_note(write, tmp_path):
    pages = {
        "Labels": "Labels group letters by subject. A letter in Quill can carry many labels.",
        "quill label": "The quill label command lists Quill labels. Quill prints them in rows.",
        **{name: f"{name} work in Quill with any label." for name in ("Drafts", "Rules", "Keys")},
    }
    for title, text in pages.items():
        (tmp_path / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
    done = write("--no-model", "--auto", topic="labels in Quill", notes=tmp_path)
    assert "Labels group letters by subject." in Path(done.json["article"]).read_text()


@pytest.mark.parametrize(
    "flags",
    [("--format", "post"), ("--instructions", "two paragraphs"), ("--instructions", "no headings")],
)
def test_without_headings_a_line_still_says_what_it_stands_under(write, tmp_path, flags):
    (notes := tmp_path / "notes").mkdir()
    (notes / "Dog.md").write_text(
        "# Dog\n\n## Safe treats\n- carrots\n- apples\n\n## Never feed\n- grapes\n- chocolate\n"
    )
    done = write("--no-model", "--auto", *flags, topic="dog", notes=notes)
    assert re.search(r"(?s)Safe treats:.*carrots.*Never feed:.*grapes", article(done))
    assert "each sentence is quoted" in article(done)
    assert done.json["verdict"] == "GREEN"


def test_a_line_is_never_quoted_without_its_correction():
    text = "The van takes 5W-30 oil. It is cheap.\n\nIt is red.\n\nUpdate 2024-05: it wants 0W-20."
    place = {"source": "van.md", "title": "Van", "topic": "t", "position": 0, "public": True}
    reading = PassageReading(
        Passage(id="1", heading="", headings=[], lines=(1, 5), text=text, **place)
    )
    first = reading.nodes[0]
    quoted = Excerpt(reading, {first: first.sentences[:1]}).quote.markdown
    assert quoted == "The van takes 5W-30 oil.\n\nUpdate 2024-05: it wants 0W-20."
