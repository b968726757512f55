"""What an agent wrote for a terminal, as the board says it."""

import pytest
from organism.board.timeline import question
from organism.board.wording import Wording

from organism.kernel.brain import Brain
from organism.workspace import Workspace

NOTES = '<a href="/board/views/notes">the Notes page</a>'


def test_commands_become_pages_and_prose_stays(workspace):
    with Brain(Workspace(workspace)) as brain:
        say = Wording(brain, str)
        say.speak_for(["intake"])
        for written, shown in {
            "Run `brain ingest FOLDER`.": f"Use {NOTES}.",
            "Add some: brain ingest FOLDER --public.": f"Add some: {NOTES}.",
            "Go on: brain resume 0a1b": 'Go on: <a href="/board/runs/0a1b">the run’s page</a>',
            "To file it anyway: --again": "To file it anyway: “Again”",
            "Go on despite this (verdict 0123456789ab)?": "Go on despite this?",
            "Too long. See `brain write --help`.": "Too long.",
            "Set `a<b`, not <b>.": "Set <code>a&lt;b</code>, not &lt;b&gt;.",
            "One finding: brain research is slow.": None,
            "It said “run `brain ingest` --again”.": None,
            "pytest --other failed": None,
        }.items():
            assert say(written) == (shown or written)
        assert say.prose("Wrote workspace:articles/a.md <b> --again") == (
            'Wrote <a href="/board/file?id=workspace%3Aarticles%2Fa.md">a.md</a> &lt;b&gt; --again'
        )
        assert say("`no` keeps it.", {"no": "Keep the old one"}) == "“Keep the old one” keeps it."


@pytest.mark.parametrize(
    ("text", "asked", "detail"),
    [
        ("It said “Why?”\nGo on?", "Go on?", "It said “Why?”"),
        ("A.md changed. Mend a.md? A copy is kept.", "Mend a.md?", "A.md changed. A copy is kept."),
        ("Which one?\n  ask: Is it so?", "Which one?", "ask: Is it so?"),
        ("Name it.\nBe brief.", "Name it.", "Be brief."),
    ],
)
def test_a_question_is_found_among_its_detail(text, asked, detail):
    assert question(text) == (asked, detail)
