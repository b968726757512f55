"""How often `brain ask`, with no model, cites the right paragraph, and declines when it is absent.

Every other paragraph of XQuAD is ingested, so an absent one's neighbours on its subject are there.
"""

import json
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from corpora import Collection, parser, scratch

ASKED = 400


def measure(brain: str, whole: Collection, home: Path, *, embed: bool) -> tuple[float, ...]:
    notes = replace(whole, documents=whole.documents[::2]).save(home / f"{whole.name}-even")
    workspace = home / f"{whole.name}-{'default' if embed else 'lexical'}"
    env = os.environ | {"BRAIN_WORKSPACE": str(workspace), "BRAIN_MODEL": "none"}
    env |= {} if embed else {"BRAIN_EMBEDDER": "none"}

    def run(*args: str, given: str = "") -> str:
        command = [brain, *args]
        return subprocess.run(command, input=given, env=env, capture_output=True, text=True).stdout

    run("ingest", str(notes))
    asked = random.Random(0).sample(sorted(whole.queries), ASKED)
    batch = "".join(json.dumps({"question": whole.queries[each]}) + "\n" for each in asked)
    right, wrong, declined = [], [], []
    for query, reply in zip(asked, run("ask", "--batch", given=batch).splitlines(), strict=True):
        opinion, (paragraph,) = json.loads(reply), whole.relevant[query]
        if paragraph % 2:
            declined.append(not opinion["found"])
            continue
        cited = opinion["found"] and opinion["passages"][0]["source"]
        right.append(cited == f"{paragraph // 2}.md")
        wrong.append(bool(cited) and not right[-1])
    return tuple(sum(each) / len(each) for each in (right, wrong, declined))


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--brain", default=str(Path(sys.executable).with_name("brain")))
    arguments.add_argument("--lexical", action="store_true", help="use no embedding model")
    options = arguments.parse_args()
    print("| notes | right paragraph | another | declined when absent |\n|---|---|---|---|")
    with scratch(options.keep) as home:
        for folder in sorted(options.data.glob("xquad-*")):
            shares = measure(
                options.brain, Collection.load(folder), home, embed=not options.lexical
            )
            print(f"| {folder.name} | {' | '.join(f'{share:.1%}' for share in shares)} |")
