"""A person's own article, and a workspace with its own target and check."""

import json

from tests.conftest import EXAMPLES

PNG = b"\x89PNG\r\n\x1a\n" + bytes(24)
ARTICLE = "# Tide pools\n\nTide pools are best seen at low water.\n"

SHELF = """
import os
from organism import BrainError, Receipt

class Shelf:
    def __init__(self, folder, state):
        self.folder, self.state = folder, state

    def problems(self):
        return [("The shelf is shut.", "Open.")] if (self.folder.parent / "shut").exists() else []

    def drift(self, post, previous):
        file = self.folder / post.slug
        ours = [post.body, previous and previous.memo["body"]]
        return file.read_text() if file.exists() and file.read_text() not in ours else None

    def deliver(self, post, previous):
        self.folder.mkdir(exist_ok=True)
        (self.folder / post.slug).write_text(post.body)
        if os.environ.get("SHELF") == "kill":
            os.kill(os.getpid(), 9)
        if os.environ.get("SHELF") == "silent":
            raise BrainError("The reply was lost.")
        return Receipt(location=post.slug, state=self.state, memo={"body": post.body})

def target(order, settings, workspace):
    return Shelf(workspace / "shelf", settings.get("state", "draft"))
"""

WORDS = """
from organism import Reason

def check(text, order):
    for word, level in ("dubious", "YELLOW"), ("forbidden", "RED"):
        if word in text:
            yield Reason(check="words", level=level, message=f"It says {word}.", mend="Unsay it.")
"""


class Desk:
    def __init__(self, shop, brain, folder):
        self.root, self.brain = shop.root, brain
        self.article = folder / "pools.md"
        self.article.write_text(ARTICLE)
        (self.root / "extensions").mkdir()
        for kind, name, code in ("targets", "shelf", SHELF), ("checks", "words", WORDS):
            (self.root / "extensions" / f"{name}.py").write_text(code)
            shop.register(f'[{kind}.{name}]\npath = "extensions/{name}.py"')
        brain("init", self.root)

    def configure(self, text):
        (self.root / "brain.toml").write_text(text)

    def add(self, text):
        self.article.write_text(f"{self.article.read_text()}\n{text}\n")

    def publish(self, *flags, to="shelf"):
        return self.brain("publish", self.article, *(["--to", to] if to else []), "--json", *flags)

    def answer(self, text):
        return self.brain("resume", "--answer", text, "--json")

    def write_from(self, *flags, notes=EXAMPLES / "tides"):
        self.brain("ingest", notes, *flags)
        done = self.brain("write", "spring and neap tides", "--no-model", "--auto", "--json")
        self.article = type(self.article)(done.json["article"])

    def sent(self, folder="shelf"):
        return {file.name: file.read_bytes() for file in (self.root / folder).glob("*")}

    def tasks(self):
        return [task.parent.name for task in self.root.glob("mind/*/*")]

    def deliveries(self):
        (file,) = self.root.glob("mind/*/*/deliveries.json")
        return json.loads(file.read_text())
