"""Type each page's `brain` commands in order, as a reader without a key would.

tests/kernel/test_tutorial.py follows the pages that also have files to save.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.agents.code.shop import GIT, RIGHT, Shop
from tests.conftest import EXAMPLES

ROOT = Path(__file__).parents[1]
COMMAND = re.compile(r"(?m)^(?: {4}|\$ )?(?:bin/)?brain (.+)")
# These go online, or serve until they are stopped. Their flags are still parsed.
NOT_RUN = re.compile(r"--web\b|https://|^(?:serve|mcp|acp|probe)\b")
FOLLOWED_ELSEWHERE = ("tutorial.md", "agents.md", "packs.md", "views.md", "testing.md")


def commands(page):
    text = re.sub(r"(?ms)^```(?!sh|console|$)\w+\n.*?^```", "", page.read_text("utf-8"))
    text = re.sub(r"(?ms)^```console\n.*?^```", lambda m: re.sub(r"(?m)^[^$].*", "", m[0]), text)
    return COMMAND.findall(text)


PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if commands(page) and page.name not in FOLLOWED_ELSEWHERE
]


@pytest.fixture
def reader(brain, monkeypatch, tmp_path):
    """A home in which the README's first command has run, with the files that the pages name."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BRAIN_MODEL", "none")
    monkeypatch.delenv("BRAIN_WORKSPACE")
    home = tmp_path / "brain"
    shutil.copytree(EXAMPLES, home / "examples" / "notes")
    monkeypatch.chdir(home)
    brain("write", "spring and neap tides", "--notes", "examples/notes", "--auto")
    for folder in ("notes", "blog"):
        shutil.copytree(EXAMPLES / "coffee", tmp_path / folder)
    for file in ("articles/tides.md", "articles/tides-post.md"):
        shutil.copy("articles/spring-and-neap-tides.md", file)
    (tmp_path / "writing").mkdir()
    for file in ("draft.md", "my-essay.md", "../writing/pools.md"):
        Path(file).write_text("# Rock Pools\n\nSpring tides have nothing to do with the season.\n")
    (home / "brain.toml").write_text('[commands.docs]\nrun = "true"\n')
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_work(page, reader, brain, monkeypatch):
    if "~/src/shop" in page.read_text("utf-8"):
        for name, value in GIT.items():
            monkeypatch.setenv(name, value)
        (reader / "src").mkdir()
        shop = Shop(reader / "src", reader / "brain", brain)
        shop.clone = reader / "src" / "shop"
        shop.make().configure(agent=RIGHT, pull_request=False)
    for command in commands(page):
        words = shlex.split(command, comments=True)
        words = [str(Path(word).expanduser()) if word[:2] == "~/" else word for word in words]
        outcome = brain(*words, *["--help"] * bool(NOT_RUN.search(command)))
        # `style` exits 1 when it has found something, which is what its examples are for.
        assert outcome.code in (0, 3, *[1] * (words[0] == "style")), (command, outcome)
