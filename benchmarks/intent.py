"""Measure `intent` without Claude: `python benchmarks/intent.py [CLINC_FOLDER] [--misses SET]`.

The folder holds CLINC150's train.jsonl and val.jsonl, as `{text, intent}` rows.
"""

import argparse
import json
import os
import tempfile
import tomllib
from pathlib import Path

from organism.kernel.brain import Brain
from organism.text._classifier import Classifier
from organism.workspace import Workspace


def rows(file: Path) -> list[tuple[str, str | None]]:
    loaded = map(json.loads, file.read_text("utf-8").splitlines())
    return [(row["text"], row["intent"]) for row in loaded]


def share(hits: list[bool]) -> str:
    return f"{sum(hits) / len(hits):.1%} ({sum(hits)} of {len(hits)})"


def command(brain: Brain, verb: str | None) -> object:
    """Two verbs that run the same command, as `health` and `vitals` do, count as one."""
    return verb and (brain.verbs.get(verb).agent, brain.verbs.get(verb).fixed)


def meant(brain: Brain, text: str) -> str | None:
    verb: str | None = brain.consult(brain.request("intent", text=text)).verb
    return verb


def requests(brain: Brain, misses: str | None) -> None:
    sets = tomllib.loads(Path(__file__).with_name("requests.toml").read_text("utf-8"))
    for name, labelled in sets.items():
        hits: dict[bool, list[bool]] = {True: [], False: []}
        for label, texts in labelled.items():
            wanted = None if label == "none" else label
            for text in texts:
                got = meant(brain, text)
                hits[bool(wanted)].append(hit := command(brain, got) == command(brain, wanted))
                if name == misses and not hit:
                    print(f"    {wanted} taken for {got}: {text}")
        print(f"  {name}: right verb {share(hits[True])}, declined {share(hits[False])}")


def clinc(brain: Brain, folder: Path) -> None:
    train = [(text, label) for text, label in rows(folder / "train.jsonl") if label]
    val = rows(folder / "val.jsonl")
    embedder = brain.views.embedder
    classifier = Classifier(train, embedder and embedder.queries([text for text, _ in train]))
    hits = [
        classifier.rank(text, embedder and embedder.queries([text])[0])[0][0] == label
        for text, label in val
        if label
    ]
    print(f"  CLINC val, no abstention: {share(hits)}")
    declined = [meant(brain, text) is None for text, _ in val[::5]]
    print(f"  Every fifth of CLINC val as off-topic: declined {share(declined)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clinc", type=Path, nargs="?")
    parser.add_argument("--misses", metavar="SET", help="List what this set gets wrong")
    options = parser.parse_args()
    for title, setting in (("With the embedder", ""), ("Without", "none")):
        os.environ["BRAIN_EMBEDDER"] = setting
        with (
            tempfile.TemporaryDirectory() as root,
            Brain(Workspace(Path(root)), model="none") as brain,
        ):
            if embedder := brain.views.embedder:
                embedder.documents(["Fetch the model, which a faculty never does."])
            print(title)
            requests(brain, options.misses)
            if options.clinc:
                clinc(brain, options.clinc)


if __name__ == "__main__":
    main()
