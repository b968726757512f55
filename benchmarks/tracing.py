"""How often a passage's note is known again: python benchmarks/tracing.py FOLDER_OF_NOTES

In a copy, every Markdown note is renamed and moved. By turns it stays public, is marked private,
goes to an excluded folder, or is deleted. Then each passage is traced from its old name.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from organism.organs.memory.organ import MemoryOrgan
from organism.text._overlap import WordRuns
from organism.workspace import Workspace

FATES = ("public", "marked", "excluded", "deleted")


def main(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        notes, home = (
            Path(shutil.copytree(folder, f"{scratch}/notes")),
            Workspace(Path(scratch, "w")),
        )
        home.create()
        home.settings_file.write_text('[notes]\nexclude = ["kept-out/"]\n')
        memory = MemoryOrgan(home, readonly=False)
        memory.ingest([notes], public=True)
        every = (p for topic in memory.topics() for p in memory.passages(topic.name))
        # A passage of a few words is no one note's.
        quotes = [(p.source, p.text) for p in every if len(WordRuns(p.text).words) >= 8]
        quotes = [quote for quote in quotes if quote[0].endswith(".md")]
        same = sum(trace.unchanged for trace in memory.trace(quotes))
        print(f"untouched: {same} of {len(quotes)} passages are unchanged")

        fates = {}
        for number, source in enumerate(sorted({source for source, _ in quotes})):
            fate = fates[source] = FATES[number % len(FATES)]
            text = (notes / source).read_bytes()
            (notes / source).unlink()
            new = notes / ("kept-out" if fate == "excluded" else "moved") / f"{number}.md"
            new.parent.mkdir(exist_ok=True)
            if fate != "deleted":
                new.write_bytes(text + b"\n\nprivate:: true\n" * (fate == "marked"))
        for moment in ("before an ingest", "after an ingest", "after a rebuild"):
            pairs = zip(quotes, memory.trace(quotes), strict=True)
            found = Counter((fates[source], trace.privacy) for (source, _), trace in pairs)
            print(f"{moment}:", ", ".join(f"{a} as {b} {n}" for (a, b), n in sorted(found.items())))
            if moment == "after an ingest":
                shutil.rmtree(home.index)
            memory.ingest()
        memory.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
