import pytest

from organism import BrainError, InputError
from organism.git.repository import Repository
from organism.git.worktree import Worktree
from organism.text import frontmatter

PATH = "content/posts/tides/index.md"


def test_a_draft_is_proposed_and_updated_and_the_clone_is_untouched(blog, gh, post, monkeypatch):
    (blog.clone / "staged.md").write_text("Staged")
    blog.git("add", "staged.md", at=blog.clone)
    (blog.clone / "hugo.toml").write_text("Half typed")

    def clone():
        status = blog.git("status", "--porcelain", "--branch", at=blog.clone)
        return status, blog.git("for-each-ref", "refs/heads", at=blog.clone)

    before = clone()
    blog.push("trunk", {"newer.md": "The clone is behind."})
    with monkeypatch.context() as hook:
        hook.setenv("GIT_INDEX_FILE", str(blog.clone / ".git/index"))
        first = blog.target(issue=7).deliver(post(pictures={"old.png": b"1"}), None)
    changed = post(title="--web $(tides)", body="The sun too.\n", pictures={"new.png": b"2"})
    assert blog.target().drift(changed, first) is None
    second = blog.target().deliver(changed, first)

    [branch], [pull] = blog.branches(), gh["pulls"]
    assert (second.state, second.location) == ("review", pull["url"])
    assert (pull["title"], pull["base"]) == ("--web $(tides)", "trunk")
    assert "Closes #7" in pull["body"]
    assert frontmatter.parse(blog.read(branch))[0]["draft"] is True
    files = blog.git("diff", "--name-only", "trunk", branch).split()
    assert files == [PATH, "content/posts/tides/new.png"]
    assert "The sun too." in (blog.worktrees()[0] / PATH).read_text()
    assert clone() == before


@pytest.mark.parametrize("step", ["commit", "push", "pr create", "show"])
def test_a_delivery_that_is_cut_off_gives_one_post(blog, gh, post, monkeypatch, step):
    owner = Worktree if step == "show" else Repository

    def cut_off(self, *args):
        real(self, *args)
        if step == "show":  # As git leaves a worktree that it is killed in making.
            self.folder.with_name(f"{self.folder.name}.commit").unlink()
            blog.git("worktree", "lock", self.folder, at=blog.clone)
            (self.folder / PATH).unlink()
        raise BrainError("Cut off.")

    with monkeypatch.context() as patch:
        if real := getattr(owner, step, None):
            patch.setattr(owner, step, cut_off)
        gh.set(lose=step)
        with pytest.raises(BrainError):
            blog.target().deliver(post(), None)
    edited = post(title="Tides again")
    assert blog.target().drift(edited, None) is None
    blog.target().deliver(edited, None)
    [branch], [pull], [worktree] = blog.branches(), gh["pulls"], blog.worktrees()
    assert pull["title"] == "Tides again"
    assert (worktree / PATH).read_text().strip() == blog.read(branch)


def test_edits_on_the_branch_are_drift_and_edits_in_the_worktree_are_kept(blog, post):
    pictured = post(pictures={"a.png": b"ours"})
    receipt = blog.target().deliver(pictured, None)
    [branch], [worktree] = blog.branches(), blog.worktrees()
    theirs = {PATH: blog.read(branch) + "\nA reviewer's line.", "content/posts/tides/a.png": "x"}
    blog.push(branch, theirs)
    drift = blog.target().drift(pictured, receipt)
    assert "+A reviewer's line." in drift
    assert "a.png is not the picture" in drift
    (worktree / PATH).write_text("Typed in the worktree")
    assert "edits of yours" in blog.target().deliver(pictured, receipt).notices[-1]
    assert (worktree / PATH).read_text() == "Typed in the worktree"


def test_anothers_post_of_that_name_is_drift(blog, post):
    assert "+Hello." in blog.target().drift(post(slug="first"), None)


def test_jekyll_is_detected_and_a_slug_stays_in_its_folder(jekyll_blog, post):
    assert "+Hello." in jekyll_blog.target().drift(post(slug="first"), None)
    jekyll_blog.target().deliver(post(slug="../../潮汐", fields={"published": True}), None)
    text = jekyll_blog.read(*jekyll_blog.branches(), "_posts/2024-05-01-潮汐.md")
    assert frontmatter.parse(text)[0]["published"] is False


def test_after_a_merge_the_same_file_is_updated_on_a_new_branch_and_stays_live(blog, post):
    first = blog.target().deliver(post(), None)
    [branch] = blog.branches()
    blog.push("trunk", {PATH: blog.read(branch) + "\n"})  # A squash, made elsewhere.
    merged = blog.target().review(first).merged
    assert merged.state == "draft"
    blog.push("trunk", {PATH: blog.read(branch).replace("draft: true", "draft: false") + "\n"})
    assert blog.target().deliver(post(), merged).state == "live"
    assert blog.branches() == [branch]

    changed = post(title="Another title")
    assert blog.target().drift(changed, merged) is None
    second = blog.target().deliver(changed, merged)
    assert (second.state, blog.branches()) == ("review", [branch, f"{branch}-2"])
    fields = frontmatter.parse(blog.read(f"{branch}-2"))[0]
    assert (fields["title"], fields["draft"]) == ("Another title", False)


def test_problems_name_their_cause_and_create_nothing(blog, gh):
    def problem(**settings):
        return " ".join(*blog.target(**settings).problems())

    assert blog.target().problems() == []
    assert "not the top folder" in problem(repository=str(blog.clone / "content"))
    assert "no branch pages" in problem(branch="pages")
    assert "`remote`" in problem(remote="elsewhere")
    gh.set(fail="pr list")
    assert "502" in problem()
    assert blog.target(pull_request=False).problems() == []
    blog.remote.rename(blog.folder / "moved")
    assert "git fetch origin" in problem()
    assert not blog.workspace.exists()
    with pytest.raises(InputError, match="inside the repository"):
        blog.target(folder="../outside")


def test_a_git_that_hangs_is_ended(blog):
    blog.git("config", "remote.origin.uploadpack", "/bin/sleep 60 #", at=blog.clone)
    assert "did not finish" in blog.target(timeout_seconds=0.2).problems()[0][0]
