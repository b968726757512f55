"""How well `grounding` tells a supported sentence from one that is not, with no Claude.

    python benchmarks/grounding.py DATA [--model MODEL] [--only labelled|corrupted] [--show]

Labelled claims are DATA/{wice,expertqa}/dev.jsonl, sent through `brain grounding --batch`.
Corruptions are seeded edits to sentences of the English notes and collections in DATA, each
checked as an article that cites its passage; `verbatim` and `excerpt` are true, and should not be
flagged. Exits 1 if it misses a target.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

from corpora import rows

from organism.kernel.entailment.local import chosen
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.text.citations import KeptSource, reference, source_id
from organism.packs.writing.text.research import Finding, write_research
from organism.text.markdown import blocks
from organism.text.sentences import Sentence, sentences
from organism.workspace import Workspace

AUC = {"wice": 0.76, "expertqa": 0.63}
MOST_UNSUPPORTED, MOST_FLAGGED = 0.10, 0.35
EXACT, REVERSED = 0.98, 0.80
EACH = 100
# Written apart from the rules' list, and not kept in step with it.
PAIRS = """increased/decreased increases/reduces higher/lower more/less before/after larger/smaller
    above/below north/south first/last faster/slower positive/negative most/least early/late
    won/lost always/never upregulated/downregulated inner/outer top/bottom mutable/immutable
    ascending/descending promotes/inhibits best/worst longer/shorter rising/falling"""
TURNS = {a: b for pair in PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}

Edit = Callable[[Sentence, random.Random], str | None]


def figure(sentence: Sentence, chance: random.Random) -> str | None:
    found = list(re.finditer(r"(?<![\w.,])\d+", sentence.text))
    if not found or "`" in sentence.markdown or sentence.links:
        return None
    at = chance.choice(found)
    changed = int(at[0]) + chance.randint(1, 9)
    return f"{sentence.text[: at.start()]}{changed}{sentence.text[at.end() :]}"


def quote(sentence: Sentence, chance: random.Random) -> str | None:
    quoted = re.search(r'[“"](\w[^“”"`]+)[”"]', sentence.text)
    if not quoted or "`" in sentence.markdown:
        return None
    words = quoted[1].split()
    words[chance.randrange(len(words))] = chance.choice(["simple", "modern", "whole", "real"])
    return sentence.text.replace(quoted[0], f"“{' '.join(words)}”")


def link(sentence: Sentence, chance: random.Random) -> str | None:
    links = [each for each in sentence.links if each.startswith("http")]
    changed = f"{links[0].partition('#')[0].rstrip('/')}/{chance.randint(2, 99)}" if links else ""
    return f"[{sentence.markdown}]({changed})" if links else None


def negation(sentence: Sentence, _: random.Random) -> str | None:
    for pattern, to in ((r" not\b(?! only)", ""), (r"\b(is|are|was|were|can|will) ", r"\1 not ")):
        if re.search(pattern, sentence.markdown):
            return re.sub(pattern, to, sentence.markdown, count=1)
    return None


def direction(sentence: Sentence, _: random.Random) -> str | None:
    return re.sub(
        rf"(?<= )({'|'.join(TURNS)})\b", lambda m: TURNS[m[0]], sentence.markdown, count=1
    )


def excerpt(sentence: Sentence, _: random.Random) -> str | None:
    """One clause of a longer sentence behind a stock opening, as a model would reword it."""
    first, *others = re.split(r"[:;] |,? (?:but|because|while) ", sentence.text)
    if not others or len(first.split()) < 6 or "`" in sentence.markdown or '"' in first:
        return None
    return f"It is worth noting that {first[0].lower()}{first[1:]}." if "“" not in first else None


def reworded(sentence: Sentence, chance: random.Random) -> str | None:
    """An excerpt with its negation flipped."""
    if not (text := excerpt(sentence, chance)):
        return None
    opening, that, clause = text.partition(" that ")
    flipped = negation(replace(sentence, markdown=clause), chance)
    return flipped and opening + that + flipped


def passages(data: Path) -> Iterator[list[str]]:
    """Each collection's passages, in order."""
    for name in ("scifact", "xquad-en"):
        yield [row["text"] for row in rows(data / name / "corpus.jsonl")[:300]]
    for name in ("rust-book", "foam-docs"):
        texts = [path.read_text("utf-8") for path in sorted((data / name).rglob("*.md"))]
        parts = (part for text in texts for part in re.split(r"\n(?=## )", text))
        yield [part for part in parts if len(part) < 4000 and len(blocks(part)) > 1]


def verdict(checker: Checker, sentence: str, label: int, texts: tuple[str, str]) -> str:
    kept = [
        KeptSource(id=source_id("n.md", text), kind="note", title="Note", origin="n.md", text=text)
        for text in texts
    ]
    research = write_research("", [Finding(n, "", k, k.text) for n, k in enumerate(kept, 1)])
    notes = "\n".join(f"[^{n}]: {reference(k, None)}" for n, k in enumerate(kept, 1))
    sources = Sources({k.id: k for k in kept}, research)
    found = checker.article(f"{sentence}[^{label}]\n\n{notes}", sources)
    verdicts = {each.verdict for each in found}
    return next((v for v in ("unsupported", "doubtful", "uncited") if v in verdicts), "supported")


def corrupted(data: Path, home: Path, seed: int, show: bool) -> bool:
    checker = Checker(SimpleNamespace(entailment=chosen(Workspace(home))))
    chance = random.Random(seed)
    pool = [
        (sentence, (text, following))
        for texts in passages(data)
        for text, following in pairwise(texts)
        for sentence in sentences(text)
        if sentence.kind in ("paragraph", "item") and 6 <= len(sentence.text.split()) <= 60
    ]
    edits: dict[str, tuple[Edit | None, int]] = {
        **{edit.__name__: (edit, 1) for edit in (figure, quote, link, negation, direction)},
        "neighbour": (None, 2),
        "no source": (None, 7),
        "verbatim": (None, 1),
        "reworded": (reworded, 1),
        "excerpt": (excerpt, 1),
    }
    flagged: dict[str, list[bool]] = {}
    for name, (edit, label) in edits.items():
        chance.shuffle(pool)
        verdicts = []
        for sentence, texts in pool:
            text = edit(sentence, chance) if edit else sentence.markdown
            if not text or (edit and text in (sentence.markdown, sentence.text)):
                continue
            verdicts.append(verdict(checker, text, label, texts))
            if show and (verdicts[-1] == "supported") != (name in ("verbatim", "excerpt")):
                print(f"    {text}\n      was: {sentence.text}")
            if len(verdicts) == EACH * (5 if name == "verbatim" else 1):
                break
        flagged[name] = [each != "supported" for each in verdicts]
        blocked = verdicts.count("unsupported")
        print(f"{name:10} {len(verdicts)}: flagged {sum(flagged[name])}, unsupported {blocked}")
    exact = [f for n in ("figure", "quote", "link", "neighbour", "no source") for f in flagged[n]]
    turned = flagged["negation"] + flagged["direction"] + flagged["reworded"]
    print(f"exact faults {share(exact):.1%}, reversals {share(turned):.1%}")
    return share(exact) >= EXACT and share(turned) >= REVERSED and not any(flagged["verbatim"])


def labelled(data: Path, home: Path, show: bool) -> bool:
    met, verdicts = True, []
    for name, target in AUC.items():
        claims = rows(data / name / "dev.jsonl")
        opinions = batch(claims, home)
        pairs = list(zip(claims, opinions, strict=True))
        good = [opinion for claim, opinion in pairs if claim["supported"]]
        bad = [opinion for claim, opinion in pairs if not claim["supported"]]
        wins = sum(
            (g["score"] > b["score"]) + (g["score"] == b["score"]) / 2 for g in good for b in bad
        )
        auc = wins / len(good) / len(bad)
        rates = [share([each["verdict"] != "supported" for each in side]) for side in (good, bad)]
        print(
            f"{name:10} AUC {auc:.3f}; flags {rates[0]:.1%} of supported, {rates[1]:.1%} of others"
        )
        met &= auc >= target
        verdicts += [opinion["verdict"] for opinion in good]
        for opinion in good if show else ():
            if opinion["verdict"] != "supported":
                print("   ", opinion["verdict"], opinion["sentences"][0]["reasons"])
    blocked = share([each == "unsupported" for each in verdicts])
    flagged = share([each != "supported" for each in verdicts])
    print(f"{len(verdicts)} supported claims: unsupported {blocked:.1%}, flagged {flagged:.1%}")
    return met and blocked <= MOST_UNSUPPORTED and flagged <= MOST_FLAGGED


def brain(home: Path, *words: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "organism", "--workspace", home, "--no-model", *words]
    return subprocess.run(command, input=given, capture_output=True, text=True)


@contextmanager
def workspace(model: str | None) -> Iterator[Path]:
    """An empty one, with its models fetched."""
    with tempfile.TemporaryDirectory() as home:
        settings = f"[entailment]\nmodel = {json.dumps(model)}" if model else ""
        Path(home, "brain.toml").write_text(settings)
        if (fetched := brain(Path(home), "models", "--fetch")).returncode:
            sys.exit(fetched.stdout + fetched.stderr)
        yield Path(home)


def batch(claims: list[dict[str, str]], home: Path) -> list[dict]:
    lines = [json.dumps({key: row[key] for key in ("claim", "evidence")}) for row in claims]
    done = brain(home, "grounding", "--batch", given="\n".join(lines))
    opinions = [json.loads(line) for line in done.stdout.splitlines()]
    if failed := [each for each in opinions if "score" not in each] or not opinions:
        sys.exit(f"grounding failed: {done.stderr or str(failed)[:500]}")
    return opinions


def share(flags: list[bool]) -> float:
    return sum(flags) / len(flags)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="another entailment model, or none")
    parser.add_argument("--only", choices=("labelled", "corrupted"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the mistakes")
    given = parser.parse_args()
    with workspace(given.model) as home:
        results = [
            given.only == "labelled" or corrupted(given.data, home, given.seed, given.show),
            given.only == "corrupted" or labelled(given.data, home, given.show),
        ]
    sys.exit(not all(results))
