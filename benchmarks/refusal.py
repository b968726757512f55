"""How often `found` keeps the queries that the notes cover, and refuses those they don't.

    python benchmarks/refusal.py DATA [--keep DIR] [--show]

Long off-topic queries are the other collections' in the same language, and CLINC150's requests
to an assistant. Short ones are in queries.toml. A collection that is alone in its language is
cut in two, and one half is asked the other's queries.
Exits 1 if the default search misses a target.
"""

import dataclasses
import random
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from corpora import collections, ingested, parser, rows, scratch

from organism.text.analysis import language

KEPT, REFUSED = 0.93, 0.90
SAMPLE = 300
QUERIES = tomllib.loads(Path(__file__).with_name("queries.toml").read_text(encoding="utf-8"))

Asked = dict[tuple[bool, str], list[str]]
"""Queries, by whether the notes cover them and where they come from."""


def sampled(pool: list[str]) -> list[str]:
    return random.Random(0).sample(pool, min(SAMPLE, len(pool)))


def cases(data: Path, folder: Path) -> Iterator[tuple[str, Path, Asked]]:
    sets = collections(data)
    pools = {each.name: list(each.queries.values()) for each in sets}
    if (requests := data / "clinc" / "val.jsonl").exists():
        pools["clinc"] = [row["text"] for row in rows(requests)]
    spoken = {name: language(" ".join(pool)) for name, pool in pools.items()}
    notes = {each.name: each.save(folder / "notes" / each.name) for each in sets}
    for name, table in QUERIES.items():
        if "notes" in table and (data / name).is_dir():
            notes[name] = data / name / table["notes"]
    for name, path in notes.items():
        asked: Asked = {
            (other == name, other): pool if other == name else sampled(pool)
            for other, pool in pools.items()
            if spoken[other] == spoken.get(name, "en")
        }
        if table := QUERIES.get(name):
            asked[True, "short"] = table["on_topic"]
            asked[False, "short"] = [
                query for query in QUERIES["off_topic"] if query not in table.get("covers", ())
            ]
        yield name, path, asked
    for each in sets:
        if list(spoken.values()).count(spoken[each.name]) == 1:
            half = len(each.documents) // 2
            first = dataclasses.replace(each, documents=each.documents[:half])
            lost = [text for q, text in each.queries.items() if min(each.relevant[q]) >= half]
            name = f"{each.name}-half"
            yield name, first.save(folder / "notes" / name), {(False, "other half"): lost}


def main() -> int:
    arguments = parser("Measure how well off-topic queries are refused.")
    arguments.add_argument("--show", action="store_true", help="list the short queries misjudged")
    options = arguments.parse_args()
    print("| notes | queries | count | should be | default | lexical |\n|---|---|---|---|---|---|")
    missed = False
    with scratch(options.keep) as folder:
        for name, notes, asked in cases(options.data, folder):
            memory = ingested(notes, folder / name)
            for (covered, source), queries in sorted(asked.items(), key=lambda row: not row[0][0]):
                wrong = [
                    [q for q in queries if memory.search(q, k=1, mode=mode).found != covered]
                    for mode in ("auto", "lexical")
                ]
                default, lexical = (1 - len(each) / len(queries) for each in wrong)
                missed |= default < (KEPT if covered else REFUSED)
                print(
                    f"| {name} | {source} | {len(queries)} | {'kept' if covered else 'refused'} "
                    f"| {default:.1%} | {lexical:.1%} |",
                    flush=True,
                )
                if options.show and source == "short":
                    print(f"default: {wrong[0]}\nlexical: {wrong[1]}", file=sys.stderr)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
