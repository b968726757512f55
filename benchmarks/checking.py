"""What it costs to check 1,000 words in which every sentence is reworded, and again after an edit.

    python benchmarks/checking.py DATA [--release ITS_VENV] [--rounds N]

`cited` is a brief on the Rust book with a new opening on each sentence. `draft` is the honest
claims of DATA/meaning, with no citations, against their notes. Both releases check the same files.
A figure is the median CPU time of a whole `brain grounding`, and a first check starts with no kept
readings. Exits 1 if one takes 1 GB, or 5 times the CPU of the earlier release, or if an edit makes
the model read more than a tenth again.
"""

import argparse
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from corpora import rows

from organism.kernel.embedding.model_files import assets

WORDS, MOST_TIMES, MOST_MB, MOST_READ_AGAIN = 1000, 5, 1000, 0.1
TOPIC = "ownership"
OPENINGS = ("In short,", "Put simply,", "As it happens,", "In practice,", "In fact,", "Indeed,")


def run(brain: Path, home: Path, *words: str | Path) -> tuple[float, float]:
    """CPU seconds and peak MB."""
    command = [brain, "--workspace", home / "workspace", "--no-model", *words]
    env = os.environ | {"HF_ASSETS_CACHE": str(home.parent / "assets")}
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    told = process.stderr.read()
    _, status, used = os.wait4(process.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) > 1:
        sys.exit(f"{words[0]} exited {code}: {told.decode()[-500:]}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def cited(brain: Path, home: Path, data: Path) -> Path:
    (home / "notes").mkdir(parents=True)
    for file in (data / "rust-book" / "src").glob("ch04*.md"):
        (home / "notes" / file.name).write_bytes(file.read_bytes())
    run(brain, home, "write", TOPIC, "--notes", home / "notes", "--auto")
    [article] = (home / "workspace" / "articles").glob("*.md")
    head, _, rest = article.read_text().partition("\n## ")
    body, _, references = rest.partition("## References")
    said = re.findall(r"(?m)(?:^|(?<=\] ))([A-Z][a-z]* [^\n]+?\[\^\d+\])", body)
    sentences: list[str] = []
    while len(" ".join(sentences).split()) < WORDS:
        turn, at = divmod(len(sentences), len(said))
        sentences.append(f"{OPENINGS[turn]} {said[at][0].lower()}{said[at][1:]}")
    article.write_text("\n\n".join([head, *sentences, f"## References{references}"]))
    return article


def draft(brain: Path, home: Path, data: Path) -> Path:
    (home / "notes").mkdir(parents=True)
    honest = [row for row in rows(data / "meaning" / "dev.jsonl") if row["supported"]]
    for number, row in enumerate(honest):
        (home / "notes" / f"{number}.md").write_text(row["evidence"])
    run(brain, home, "ingest", home / "notes")
    voice = rows(data / "meaning" / "voice-dev.jsonl")
    said = [row["claim"] for row in honest] + [
        r["sentence"] for r in voice if not r["needs_source"]
    ]
    while len(" ".join(said[:-1]).split()) >= WORDS:
        said.pop()
    (home / "draft.md").write_text("\n\n".join(said))
    return home / "draft.md"


def readings(folder: Path, *, forget: bool = False) -> int:
    total = 0
    for file in folder.glob("assets/**/readings.db"):
        with closing(sqlite3.connect(file)) as db:
            total += db.execute("SELECT count(*) FROM readings").fetchone()[0]
        if forget:
            file.unlink()
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", type=Path, help="an environment with the earlier release")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    ours, met = Path(sys.executable).with_name("brain"), True
    theirs = given.release and given.release / "bin" / "brain"
    subprocess.run([ours, "models", "--fetch"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for graph in assets().glob("organism-brain/*/*/model.onnx"):
            link = folder / "assets" / graph.relative_to(assets())
            link.parent.mkdir(parents=True)
            link.symlink_to(graph)
        for make in (cited, draft):
            home, other = folder / make.__name__, folder / f"{make.__name__}-release"
            its_file = make(theirs or ours, other, given.data)
            shutil.copytree(other, home)
            file = home / its_file.relative_to(other)
            run(ours, home, "ingest")
            firsts, earlier = [], []
            for _ in range(given.rounds):
                readings(folder, forget=True)
                firsts.append(run(ours, home, "grounding", file))
                earlier += [run(theirs, other, "grounding", its_file)[0]] if theirs else []
            first, peak = median(cpu for cpu, _ in firsts), max(size for _, size in firsts)
            read, same = readings(folder), run(ours, home, "grounding", file)[0]
            file.write_text(
                re.sub(r"In short,|Long-running", r"Plainly, \g<0>", file.read_text(), count=1)
            )
            edited, again = run(ours, home, "grounding", file)[0], readings(folder) - read
            times = first / median(earlier) if earlier else 0
            print(
                f"{make.__name__}: {first:.1f} s, {peak:.0f} MB, {read} readings; unchanged "
                f"{same:.1f} s; after an edit {edited:.1f} s, {again} readings"
                + (f"; {times:.1f} times the release's {median(earlier):.1f} s" if earlier else "")
            )
            met &= times < MOST_TIMES and peak < MOST_MB and 0 < again <= MOST_READ_AGAIN * read
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
