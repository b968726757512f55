"""How well `grounding` tells a changed meaning from a rewording, and a claim from an opinion.

    python benchmarks/meaning.py DATA [--model MODEL]

DATA/meaning has dev.jsonl, in which each note has an honest claim and then a faulty one, and
voice-dev.jsonl. Every other note and sentence was set aside while the checker was made, so each
half is also shown alone. Exits 1 if the whole misses a target.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from corpora import rows
from grounding import batch, brain, share, workspace

LEAST_FAULTS, MOST_HONEST = 0.72, 0.10
LEAST_CLAIMS, MOST_VOICE = 27 / 30, 5 / 30
PASSING = ("supported", "voice")


def rates(name: str, flags: list[bool], wanted: list[bool], run: int) -> tuple[float, float]:
    """Of those that should be flagged, and of the others. `run` rows go to a half together."""
    for half, kept in (("worked on", {0}), ("set aside", {1}), ("all", {0, 1})):
        part = [
            pair for n, pair in enumerate(zip(flags, wanted, strict=True)) if n // run % 2 in kept
        ]
        right, wrong = ([flag for flag, should in part if should == side] for side in (True, False))
        print(
            f"{name}, {half}: flags {sum(right)} of {len(right)} rightly, "
            f"and {sum(wrong)} of {len(wrong)} wrongly"
        )
    return share(right), share(wrong)


def meaning(data: Path, home: Path) -> bool:
    claims = rows(data / "meaning" / "dev.jsonl")
    flags = [opinion["verdict"] not in PASSING for opinion in batch(claims, home)]
    faults, honest = rates("meaning", flags, [not row["supported"] for row in claims], 2)
    kinds = Counter(row["kind"] for row, flag in zip(claims, flags, strict=True) if flag)
    print("  flagged by kind:", dict(kinds))
    return faults >= LEAST_FAULTS and honest <= MOST_HONEST


def voice(data: Path, home: Path) -> bool:
    """As one draft, a sentence to a paragraph, against notes that have none of them."""
    sentences = rows(data / "meaning" / "voice-dev.jsonl")
    (home / "notes").mkdir()
    (home / "notes" / "walls.md").write_text("The harbour wall is twelve metres high.")
    (home / "draft.md").write_text("\n\n".join(row["sentence"] for row in sentences))
    brain(home, "ingest", home / "notes")
    found = json.loads(brain(home, "grounding", home / "draft.md", "--json").stdout)["sentences"]
    lines = {each["line"] for each in found if each["verdict"] not in PASSING}
    flags = [2 * n + 1 in lines for n in range(len(sentences))]
    claims, opinions = rates("voice", flags, [row["needs_source"] for row in sentences], 1)
    return claims >= LEAST_CLAIMS and opinions <= MOST_VOICE


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="another entailment model, or none")
    given = parser.parse_args()
    with workspace(given.model) as home:
        results = [meaning(given.data, home), voice(given.data, home)]
    sys.exit(not all(results))
