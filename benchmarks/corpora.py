"""Test collections in BEIR's layout, saved as notes and ingested as a user's would be."""

import argparse
import csv
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from organism.kernel.embedding.choose import embedder
from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace


@dataclass(frozen=True)
class Collection:
    name: str
    documents: list[tuple[str, str]]
    """Each one's title and text. Its place in this list is its number, and names its note."""
    queries: dict[str, str]
    relevant: dict[str, dict[int, int]]
    """For each query, the grade of each relevant document."""

    @classmethod
    def load(cls, folder: Path) -> "Collection":
        corpus = rows(folder / "corpus.jsonl")
        number = {row["_id"]: at for at, row in enumerate(corpus)}
        relevant: dict[str, dict[int, int]] = defaultdict(dict)
        with (folder / "qrels.tsv").open(encoding="utf-8") as lines:
            for query, document, grade in list(csv.reader(lines, delimiter="\t"))[1:]:
                if int(grade) > 0 and document in number:
                    relevant[query][number[document]] = int(grade)
        asked = rows(folder / "queries.jsonl")
        queries = {row["_id"]: row["text"] for row in asked if row["_id"] in relevant}
        documents = [(row.get("title", ""), row["text"]) for row in corpus]
        return cls(folder.name, documents, queries, relevant)

    def save(self, folder: Path) -> Path:
        """Write one Markdown file a document, unless an earlier run has."""
        if not folder.exists():
            folder.mkdir(parents=True)
            for at, (title, text) in enumerate(self.documents):
                note = f"# {title}\n\n{text}\n" if title else f"{text}\n"
                (folder / f"{at}.md").write_text(note, encoding="utf-8")
        return folder


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def collections(data: Path) -> list[Collection]:
    found = [Collection.load(path.parent) for path in sorted(data.glob("*/qrels.tsv"))]
    return found or sys.exit(f"No folder in {data} has a qrels.tsv. See docs/benchmarks.md.")


def parser(description: str) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds the collections")
    arguments.add_argument("--keep", type=Path, help="keep notes and indexes here, to reuse them")
    return arguments


@contextmanager
def scratch(keep: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield (keep or Path(folder)).resolve()


def ingested(notes: Path, home: Path) -> MemoryOrgan:
    """Memory with no settings, holding these notes."""
    workspace = Workspace(home)
    memory = MemoryOrgan(workspace, readonly=False, embedder=embedder(workspace))
    memory.ingest([notes])
    return memory
