"""Profiles, examples and the craft standard, as shipped and as people save them."""

import json
import re
from pathlib import Path

import pytest

from organism.errors import InputError
from organism.packs.writing.voice import craft, few_shot, profiles
from organism.text import frontmatter
from tests.agents.write.author import answer, sources, stage
from tests.conftest import EXAMPLES

DOCS = Path(__file__).parents[3] / "docs"
SHIPPED = sorted((profiles.DEFAULTS / "few-shot").glob("*.md"))
RULE = re.compile(r"\*\*(.+?)\.?\*\*")


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: file.stem)
def test_a_shipped_example_passes_our_own_checks(file, brain, tmp_path):
    fields, body, _ = frontmatter.split(file.read_text())
    request, piece = body.split("## Assistant")
    save(tmp_path / "piece.md", piece)
    review = brain("style", tmp_path / "piece.md", "--format", fields["format"], "--json")
    assert review.json["issues"] == []
    given = sources({"messages": [{"role": "user", "content": [{"text": request}]}]})
    assert set(re.findall(r"\[\^(\d+)\]", piece)) == {number for number, _ in given}


def test_five_examples_ship_and_the_wanted_format_comes_first(tmp_path):
    for format in ("article", "post", "docs"):
        examples = few_shot.load(tmp_path, "default", format)
        assert len(examples) == 5
        assert f"Format: {format}" in examples[0][0]


def test_the_nearest_examples_win(tmp_path):
    save(tmp_path / "few-shot/a.md", "## User\nAsk.\n## Assistant\nShared.")
    save(tmp_path / "few-shot/README.md", "About this folder.")
    save(tmp_path / "few-shot/salt/a.md", "# Salt\n\nMine.")
    assert few_shot.load(tmp_path, "other", "post") == [("Ask.", "Shared.")]
    assert [piece for _, piece in few_shot.load(tmp_path, "salt", "post")] == ["# Salt\n\nMine."]


def test_half_an_example_is_refused(tmp_path):
    save(tmp_path / "few-shot/a.md", "## User\nAsk.")
    with pytest.raises(InputError, match="half an example"):
        few_shot.load(tmp_path, "default", "post")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_documented_profile_and_example_load_as_windows_saves_them(tmp_path, encoding):
    page = (DOCS / "voice.md").read_text()
    for name, text in zip(
        ("profiles", "few-shot"), re.findall(r"(?s)```markdown\n(.*?)```", page), strict=True
    ):
        save(tmp_path / name / "mine.md", text.replace("\n", "\r\n"), encoding)
    profile = profiles.load(tmp_path, "mine")
    assert (profile.rules.allowed, profile.rules.max_sentence_words) == (["robust"], 35)
    assert 'Never write: "synergy", "circle back".' in profile.prose
    assert few_shot.load(tmp_path, "mine", "post") == [
        ("Write a post about our failed migration.", "We lost a Tuesday to one missing index.")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nbaned: [x]\n---\n", "no rule 'baned'"),
        ("---\nbanned: [x]\n\nBe dry.", "not closed"),
        ("---\nbanned: [x\n---\n", "Cannot use"),
        ("---\nmax_sentence_words: many\n---\n", "max_sentence_words"),
    ],
)
def test_a_faulty_profile_names_its_fault(tmp_path, text, cause):
    save(tmp_path / "profiles/mine.md", text)
    with pytest.raises(InputError, match=cause):
        profiles.load(tmp_path, "mine")


def test_the_docs_give_a_reason_for_every_rule_of_craft():
    rows = re.findall(r"\| \*\*(.+?)\*\* \| \w", (DOCS / "craft.md").read_text())
    assert rows == RULE.findall((profiles.DEFAULTS / "prompts/craft.md").read_text())


@pytest.fixture
def drafting_prompt(brain, claude):
    def run(format):
        claude.responder = answer
        notes = ("--notes", EXAMPLES / "tides")
        brain("write", "neap tides", *notes, "--format", format, "--auto", "--until", "draft")
        return json.dumps(next(b for b in claude.finished if stage(b) == "draft")["system"])

    return run


@pytest.mark.parametrize(
    ("format", "section"), [("article", "Articles"), ("post", "Posts"), ("docs", "How-to pages")]
)
def test_a_formats_rules_and_no_others_reach_the_draft_prompt(drafting_prompt, format, section):
    parts = (DOCS / "craft.md").read_text().split("\n## ")
    wanted = "".join(part for part in parts if part.startswith(("Prose", section)))
    assert RULE.findall(drafting_prompt(format)) == RULE.findall(wanted) != []


def test_a_workspace_replaces_the_craft_file(drafting_prompt, workspace):
    own = "Rhyme.<!-- unsent -->\n\n## Ends (post, docs)\n\nBow."
    save(workspace / "prompts/craft.md", own)
    assert craft.load(workspace, "post") == "Rhyme.\n\n## Ends\n\nBow."
    prompt = drafting_prompt("article")
    assert "Rhyme." in prompt
    assert "footnote mark" in prompt
    assert not re.search(r"Bow\.|unsent|One point", prompt)


def test_no_break_spaces_in_the_rules_are_spaces(tmp_path):
    text = "---\nbanned: [circle back]\npreferred:\n  utilize: use\n---\nBe salty."
    save(tmp_path / "profiles/plain.md", text)
    save(tmp_path / "profiles/pasted.md", text.replace(" ", "\xa0"))
    rules = profiles.load(tmp_path, "pasted").rules
    assert rules.preferred == {"utilize": "use"}
    assert rules == profiles.load(tmp_path, "plain").rules
