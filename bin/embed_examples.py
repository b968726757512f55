"""Renew the vectors that ship with `intent`: `python bin/embed_examples.py`."""

import tempfile
from pathlib import Path

from agents.faculties.intent import ranking, vectors
from organism.kernel.brain import Brain
from organism.workspace import Workspace

with tempfile.TemporaryDirectory() as root, Brain(Workspace(Path(root))) as brain:
    if not (embedder := brain.views.embedder):
        raise SystemExit("This needs the embedder. Unset BRAIN_EMBEDDER.")
    known = ranking.labelled(ranking.offered(brain.verbs.all()))
    texts = [*dict.fromkeys(text for text, _ in known + ranking.labelled((), "not_done.txt"))]
    vectors.save(texts, embedder.documents(texts, print))
    print(f"Wrote {len(texts)} vectors to {vectors.FILE}")
