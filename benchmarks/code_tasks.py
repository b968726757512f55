"""How good are the guesses about code? `python benchmarks/code_tasks.py REPOSITORY [NOTES...]`

Each of the repository's commits stands for a task, worded as its subject. The headings of the
notes stand for things to write about. `--changes FILE` adds a change's description on each line.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from organism.agents.conductors.intake import parsing

from organism.git.repository import Repository
from organism.packs.coding import diff, rules, survey


def outcomes(name: str, ideas: list[str]) -> None:
    read = [parsing.read(idea) for idea in ideas]
    counts = Counter("asked" if each.may_be_code else each.type for each in read)
    shares = ", ".join(f"{kind} {count / len(read):.1%}" for kind, count in counts.most_common())
    print(f"intake with no --repo, {len(read):,} {name}: {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("notes", type=Path, nargs="*")
    parser.add_argument("--changes", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--show", action="store_true", help="print each high issue")
    given = parser.parse_args()
    repository = Repository(given.repository, "", 120)
    log = ("log", f"-{given.commits}", "--min-parents=1", "--no-merges", "--format=%H %s")
    commits = [line.split(" ", 1) for line in repository.git(*log).splitlines()]
    outcomes("subjects", [subject for _, subject in commits])
    if given.changes:
        outcomes("changes", given.changes.read_text().splitlines())
    texts = (
        file.read_text(errors="replace") for each in given.notes for file in each.rglob("*.md")
    )
    if headings := {found for text in texts for found in re.findall(r"(?m)^#{1,3} (\w.*)", text)}:
        outcomes("headings", sorted(headings))

    hits, flagged = [], Counter()
    for commit, subject in commits:
        files, parent = (
            diff.between(repository, f"{commit}^", commit),
            repository.git("rev-parse", f"{commit}^"),
        )
        high = [each for each in rules.check(files) if each.severity == "high"]
        flagged.update({each.rule for each in high})
        for each in high if given.show else ():
            print(commit[:8], each.show())
        if 0 < len(edited := {file.before for file in files if file.before}) <= 5:
            hits.append(bool(edited & {*survey.likely_files(repository, parent, subject)}))
    print(f"plans that name a file that was edited: {sum(hits)} of {len(hits)} small commits")
    print(f"commits with a high issue, of {len(commits)}: {dict(flagged)}")


if __name__ == "__main__":
    main()
