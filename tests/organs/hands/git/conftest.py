import os
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from organism import Order, Post
from organism.packs.writing.targets.git import target
from tests.servers.gh import Gh

HUGO = {
    "hugo.toml": 'baseURL = "https://blog.example/"\ndisableKinds = ["rss", "sitemap"]\n',
    "layouts/_default/single.html": "<title>{{ .Title }}</title><main>{{ .Content }}</main>",
    "layouts/_default/list.html": "{{ .Title }}",
    "content/posts/first.md": "---\ntitle: First\n---\nHello.\n",
}
JEKYLL = {
    "_config.yml": "baseurl: /blog\n",
    "_layouts/post.html": "<title>{{ page.title | escape }}</title><main>{{ content }}</main>",
    "_posts/2020-01-01-first.md": "---\ntitle: First\n---\nHello.\n",
}


class Blog:
    """A bare remote, the user's clone of it, and a colleague's."""

    def __init__(self, folder, workspace, files):
        self.folder, self.workspace = folder, workspace
        self.remote, self.clone = folder / "remote.git", folder / "my blog"
        self.git("init", "--bare", "--template=", "-b", "trunk", self.remote, at=folder)
        self.git("init", "--template=", "-b", "trunk", self.clone, at=folder)
        self.git("remote", "add", "origin", "../remote.git", at=self.clone)
        self._commit(self.clone, files, "trunk")

    def git(self, *args, at=None):
        who = ["-c", "user.name=Writer", "-c", "user.email=writer@example.org"]
        done = subprocess.run(["git", *who, *args], cwd=at or self.remote, capture_output=True)
        assert not done.returncode, done.stderr
        return done.stdout.decode().strip()

    def push(self, branch, files):
        other = self.folder / "colleague"
        shutil.rmtree(other, ignore_errors=True)
        self.git("clone", "--template=", "-b", branch, self.remote, other)
        self._commit(other, files, branch)

    def _commit(self, clone, files, branch):
        for name, text in files.items():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            (clone / name).write_text(text)
        self.git("add", ".", at=clone)
        self.git("commit", "-m", "Edit", at=clone)
        self.git("push", "origin", branch, at=clone)

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)", "refs/heads/brain").split()

    def read(self, branch, path="content/posts/tides/index.md"):
        return self.git("show", f"{branch}:{path}")

    def worktrees(self):
        return [path for path in self.workspace.glob(".brain/worktrees/*/*") if path.is_dir()]

    def target(self, issue=None, **settings):
        table = {"repository": str(self.clone), **settings}
        return target(Order(target="git", issue=issue), table, self.workspace)


@pytest.fixture
def usual_path():
    return os.environ["PATH"]


@pytest.fixture
def programs(tmp_path, monkeypatch, usual_path):
    """A PATH with git alone, so that no test can meet a real gh, or the developer's settings."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return folder


@pytest.fixture
def blog(tmp_path, workspace, programs):
    return Blog(tmp_path, workspace, HUGO)


@pytest.fixture
def jekyll_blog(tmp_path, workspace, programs):
    return Blog(tmp_path, workspace, JEKYLL)


@pytest.fixture
def gh(blog, programs):
    return Gh(programs, blog.remote)


@pytest.fixture
def post():
    def make(**changes):
        usual = {"id": "task-1", "slug": "tides", "title": "Tides", "body": "The moon pulls.\n"}
        return Post(date=datetime(2024, 5, 1, tzinfo=UTC), **usual | changes)

    return make
