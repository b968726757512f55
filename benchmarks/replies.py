"""What the tutor makes of replies to a question, with no model and no embedder.

    python benchmarks/replies.py [DATA] [--misses SET]

Each reply of replies.toml is a whole turn of the journey. With DATA, the classifier alone also
reads people's own words: DATA/scientsbank/dev.jsonl, xquad-en/queries.jsonl and clinc/val.jsonl.
"""

import argparse
import json
import os
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from organism.kernel.brain import Brain
from organism.packs.learning.cards import Cards, Question
from organism.packs.learning.replies import read
from organism.workspace import Workspace

OTHERS = ("question_back", "hint", "elsewhere", "command", "slip")


def share(count: int, of: int) -> str:
    return f"{count / of:.1%} ({count} of {of})"


def outcome(brain: Brain, question: Question, said: str) -> str:
    """Open a thread at the question, say this, and see what was recorded."""
    mind, thread = brain.organs.mind, os.urandom(6).hex()
    card = mind.open(Cards).add(question)
    stop = {"kind": "card", "card": card.id, "question": question.model_dump()}
    mind.begin_turn(thread, "opening", None)
    mind.end_turn(
        thread, "opening", json.dumps({"step": "lesson", "lesson": {"stops": [stop]}}), ""
    )
    decision: Any = brain.start(brain.request("journey", thread=thread, say=said))
    assert decision.status == "done", decision.error
    if (after := mind.open(Cards).add(question)).reviews > card.reviews:
        return "miss" if after.last == "again" else "pass"
    asked = decision.reply.rpartition("\n")[2]
    return "rated" if "say the same" in asked else "asked" if "mean" in asked else "followed"


def turns(rows: list[dict[str, Any]], home: Path, *, misses: bool) -> str:
    (notes := home / "notes").mkdir()
    for at, row in enumerate(rows):
        (notes / f"{at}.md").write_text(f"# Note {at}\n\n{row['reference']}\n", "utf-8")
        sections = [f"## {name}\n\n{name} can wait.\n" for name in row.get("headings", ())]
        (notes / f"more-{at}.md").write_text("\n".join([f"# More {at}\n", *sections]), "utf-8")
    answers, others = Counter[str](), Counter[str]()
    with Brain(Workspace(home / "brain"), model="none") as brain:
        brain.start(brain.request("ingest", paths=[notes]))
        memory = brain.organs.memory
        held = {p.source: p for topic in memory.topics() for p in memory.passages(topic.name)}
        for at, row in enumerate(rows):
            passage = held[f"{at}.md"]
            question = Question(
                kind="cloze" if "gap" in row else "open",
                text=row["question"],
                answer=row.get("gap", row["reference"]),
                evidence=row["reference"],
                topic=passage.topic,
                subtopic=passage.title,
                passage=passage.id,
                source=passage.source,
            )
            for kind in ("answer", *OTHERS):
                for said in row.get(kind, ()):
                    got = outcome(brain, question, said)
                    (answers if kind == "answer" else others)[got] += 1
                    if misses and (kind == "answer") != (got in ("miss", "pass", "rated")):
                        print(f"    {kind}, {got}: {said}")
    taken = answers["miss"] + answers["pass"] + answers["rated"]
    return (
        f"answers taken as answers {share(taken, answers.total())}; "
        f"others recorded as misses {share(others['miss'], others.total())}\n"
        f"    answers: {dict(answers)}\n    others: {dict(others)}"
    )


def people(data: Path) -> None:
    def rows(name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (data / name).read_text("utf-8").splitlines()]

    def answers(said: str, asked: str = "", expected: str = "") -> bool:
        reading = read("lesson", said, asked=asked, expected=expected)
        return reading.kind in ("answer", "unknown") and not reading.torn

    # The other halves guided the building.
    pupils = [row for row in rows("scientsbank/dev.jsonl") if crc32(row["question"].encode()) % 2]
    asked = [row["text"] for row in rows("xquad-en/queries.jsonl")[1::2]]
    sets = {
        "Pupils' answers": [answers(r["answer"], r["question"], r["reference"]) for r in pupils],
        "Questions": [answers(text) for text in asked],
        "Questions without their mark": [answers(text.rstrip("? ")) for text in asked],
        "Requests to an assistant": [answers(row["text"]) for row in rows("clinc/val.jsonl")],
    }
    for name, taken in sets.items():
        print(f"  {name}: read as answers {share(sum(taken), len(taken))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--misses", metavar="SET", help="Run only this set, and list its errors")
    options = parser.parse_args()
    os.environ["BRAIN_EMBEDDER"] = "none"
    sets = tomllib.loads(Path(__file__).with_name("replies.toml").read_text("utf-8"))
    for name in [options.misses] if options.misses else sets:
        with TemporaryDirectory() as home:
            print(f"  {name}: {turns(sets[name], Path(home), misses=bool(options.misses))}")
    if options.data:
        people(options.data)


if __name__ == "__main__":
    main()
