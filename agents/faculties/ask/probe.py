"""For `brain probe`: whether the model's answer cites the note that holds it, and no other.

The notes are about an invented place, so that a model cannot answer from what it knows.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from organism import Organism

NOTES = {
    "ferry.md": "# The island ferry\n\nThe ferry leaves the north quay at dawn. In fog the ferry "
    "stays in port, because the channel has no lights.\n",
    "orchard.md": "# The island orchard\n\nThe orchard grows pears behind a stone wall. The wall "
    "shelters the pears from salt wind.\n",
    "mill.md": "# The island mill\n\nThe mill is driven by the tide. The mill grinds barley only "
    "while the pond empties.\n",
}
QUESTIONS = (
    ("Why does the ferry stay in port in fog?", "ferry.md"),
    ("What shelters the pears on the island?", "orchard.md"),
    ("When does the mill grind barley?", "mill.md"),
)


def probe(verbs: Organism, settings: object) -> list[str]:
    def miss(question: str, note: str) -> str:
        opinion = verbs.consult("ask", question=question)
        if opinion.by != "model":
            return f"failed: {opinion.notice}"
        cited = {passage.source for passage in opinion.passages}
        return "" if cited == {note} else f"cited {', '.join(sorted(cited)) or 'nothing'}"

    with TemporaryDirectory() as folder:
        for name, text in NOTES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        verbs.run("ingest", paths=[folder], no_embed=True)
        return [miss(*case) for case in QUESTIONS]
