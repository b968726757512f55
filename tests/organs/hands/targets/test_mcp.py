import asyncio
import html
import json
import re
import sys
from datetime import UTC, datetime

import pytest

from organism.errors import BrainError, InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Edition, Post
from organism.packs.writing.targets.mcp import target
from tests.servers.articles import COMPARE, Blog


def post(**changes):
    fields = {
        "id": "tides",
        "slug": "tides",
        "title": "How Tides Work",
        "deck": "Twice a day",
        "tags": ["sea"],
        "date": datetime(2026, 3, 1, tzinfo=UTC),
        "body": ":::tip Look up\nThe moon pulls.\n:::\n\n![A bay](bay.png)\n",
        "pictures": {"bay.png": b"bay", "cover.JPG": b"cover"},
        "cover": "cover.JPG",
    }
    return Post(**fields | changes)


@pytest.fixture
def blog(tmp_path):
    return Blog(tmp_path / "blog")


@pytest.fixture
def opened(blog, workspace):
    return lambda **settings: target(Order(target="mcp"), blog.settings | settings, workspace)


def test_a_draft_is_created_illustrated_and_staged(blog, opened):
    receipt = opened().deliver(post(), None)
    assert (receipt.state, receipt.location, receipt.notices) == ("draft", COMPARE, [])
    assert blog.calls[1:] == ["create_draft", *["add_asset"] * 2, "update_post", "stage_changes"]
    front, body = blog.posts["how-tides-work"].values()
    assert (front["headline"], front["status"]) == ("Twice a day", "unpublished")
    assert (blog.folder / front["cover_image"][1:]).read_bytes() == b"cover"
    assert '<Callout type="tip" title="Look up"><p>The moon pulls.</p></Callout>' in body
    figure = re.search(r'<figure><img src="/(.*?)" alt="A bay" /><figcaption>', body)
    assert (blog.folder / figure[1]).read_bytes() == b"bay"


def test_publishing_again_updates_the_post_and_clears_what_is_gone(blog, opened):
    first = opened().deliver(post(), None)
    blog.publish_post("how-tides-work")
    new = post(title="Tides", deck="", tags=[], cover=None, body="New.")
    assert opened().drift(new, first) is None
    second = opened().deliver(new, first)
    ((front, body),) = [each.values() for each in blog.posts.values()]
    assert [front[n] for n in ("title", "headline", "tags", "cover_image")] == ["Tides", "", [], ""]
    assert body == "<p>New.</p>\n"
    assert second.state == "draft"
    assert "already published" in second.notices[0]
    unchanged = opened().deliver(new, second)
    assert unchanged.location == COMPARE
    assert "pushed nothing new" in unchanged.notices[0]
    assert "publish_post" not in blog.calls


@pytest.mark.parametrize("how", ["before", "after"])
@pytest.mark.parametrize("tool", ["create_draft", "add_asset", "update_post", "stage_changes"])
def test_a_server_that_dies_at_any_step_ends_with_one_post(blog, opened, tool, how):
    blog.fail(tool, how, say="out of memory")
    with pytest.raises(BrainError, match=f"failed at {tool}.*out of memory"):
        opened().deliver(post(), None)
    edited = post(title="Retitled", slug="retitled", body="Edited before the retry.")
    assert opened().drift(edited, None) is None
    opened().deliver(edited, None)
    assert [each["body"] for each in blog.posts.values()] == ["<p>Edited before the retry.</p>\n"]
    assert blog.unstaged == []


def test_a_reply_that_never_comes_times_out_and_is_retried(blog, opened):
    blog.fail("create_draft", "hang")
    with pytest.raises(BrainError, match="timeout_seconds"):
        opened(timeout_seconds=1).deliver(post(title="潮汐"), None)
    opened().deliver(post(title="潮汐"), None)
    assert [each["frontmatter"]["title"] for each in blog.posts.values()] == ["潮汐"]


def test_an_edit_at_the_blog_is_drift(blog, opened):
    receipt = opened().deliver(post(), None)
    blog.update_post("how-tides-work", description="Added by the editor")
    assert "+description: Added by the editor" in opened().drift(post(), receipt)


def test_someone_elses_post_of_that_title_is_drift(blog, opened):
    blog.create_draft("How tides work", "Theirs.")
    assert "+Theirs." in opened().drift(post(), None)
    assert set(blog.calls) == {"list_posts", "read_post"}


def test_titles_that_share_a_slug_or_have_none_get_posts_of_their_own(blog, opened):
    blog.create_draft("C tips", "Theirs.")
    titles = ["C++ tips", "潮汐", "Приливы", "Rust 所有权", "Rust 借用", "???", "Canción del mar"]
    for title in titles:
        opened().deliver(post(id=title, title=title, pictures={}), None)
    found = {each["frontmatter"]["title"]: slug for slug, each in blog.posts.items()}
    assert found.keys() == {"C tips", *titles}
    assert found["Canción del mar"] == "cancion-del-mar"
    assert blog.posts["c-tips"]["body"] == "Theirs."


def test_a_slug_taken_after_a_failed_create_is_left_alone(blog, opened):
    blog.fail("create_draft", "before")
    with pytest.raises(BrainError):
        opened().deliver(post(title="C++ tips"), None)
    blog.create_draft("C tips", "Theirs.")
    opened().deliver(post(title="C++ tips"), None)
    assert (len(blog.posts), blog.posts["c-tips"]["body"]) == (2, "Theirs.")


def test_markup_arrives_as_text(blog, opened):
    text = '<script>"a": {{ b }} ../ Ж'
    opened().deliver(post(title=text, deck=text, body=text), None)
    ((front, body),) = [each.values() for each in blog.posts.values()]
    assert front["title"] == front["headline"] == text
    assert not re.search("[{}]|<script", body)
    assert html.unescape(body) == f"<p>{text}</p>\n"


def test_only_named_variables_are_passed_and_no_error_repeats_them(blog, opened, monkeypatch):
    monkeypatch.setenv("BLOG_TOKEN", "open-sesame")
    monkeypatch.setenv("OTHER_TOKEN", "private")
    blog.fail(
        "stage_changes", "refuse", say="open-sesame was rejected by https://me:pw@git.example"
    )
    with pytest.raises(BrainError, match=r"\$BLOG_TOKEN was rejected by https://git\.example"):
        opened(env=["BLOG_TOKEN"]).deliver(post(), None)
    assert [n for n in blog.load("environment", []) if "TOKEN" in n] == ["BLOG_TOKEN"]


def test_a_server_that_cannot_start_says_why(opened):
    with pytest.raises(BrainError, match=r"start-up.*no such module"):
        opened(args=["-Sc", "raise SystemExit('no such module')"]).deliver(post(), None)


def test_it_works_inside_a_running_event_loop(opened):
    async def door():
        return opened().deliver(post(), None)

    assert asyncio.run(door()).location == COMPARE


def test_problems_are_found_without_starting_the_server(blog, opened, workspace):
    assert opened().problems() == []
    found = opened(command="no-such-program", cwd="gone", env=["UNSET_NAME", "KEY=abc"]).problems()
    causes = " ".join(cause for cause, _ in found)
    assert all(word in causes for word in ("no-such-program", "gone", "UNSET_NAME", "Item 2"))
    assert "abc" not in causes
    default = {"command": sys.executable, "cwd": str(blog.folder)}
    assert "index.js" in target(Order(target="mcp"), default, workspace).problems()[0][0]
    assert (blog.calls, workspace.exists()) == ([], False)
    with pytest.raises(InputError, match="env"):
        opened(env={"KEY": "abc"})


def test_publish_resumes_after_a_lost_reply(blog, brain, workspace):
    workspace.mkdir()
    table = [f"{name} = {json.dumps(value)}" for name, value in blog.settings.items()]
    (workspace / "brain.toml").write_text("\n".join(["[targets.blog]", 'kind = "mcp"', *table]))
    article = workspace / "tides.md"
    article.write_text("# Tides\n\nThe moon pulls the sea.\n")
    blog.fail("create_draft", "after")
    failed = brain("publish", article, "--to", "blog", "--accept-yellow", "--json")
    assert failed.code == 1
    assert brain("resume", failed.json["run"]).code == 0
    assert blog.posts["tides"]["body"] == "<p>The moon pulls the sea.</p>\n"
    assert (len(blog.posts), blog.unstaged) == (1, [])


@pytest.mark.parametrize("again", [False, True])
def test_a_push_that_failed_is_made_by_the_next_try(blog, opened, again):
    previous = opened().deliver(post(body="Earlier."), None) if again else None
    blog.save("remote down", True)
    for _ in range(2):
        with pytest.raises(BrainError, match="remote repository"):
            opened().deliver(post(), previous)
    blog.save("remote down", False)
    assert opened().drift(post(), previous) is None
    assert opened().deliver(post(), previous).location == COMPARE
    assert blog.unstaged == []
    assert "span" not in blog.posts["how-tides-work"]["body"]


def test_another_article_of_the_same_title_gets_a_post_of_its_own(blog, opened):
    target = opened()
    target.leave_alone([target.deliver(post(), None)])
    target.deliver(post(id="other", body="Another view."), None)
    assert len(blog.posts) == 2


def test_withdrawing_says_how_until_the_blog_has_it_no_more(blog, opened):
    receipt = opened().deliver(post(), None)
    edition = Edition(id="tides", slug="tides", date=post().date)
    assert b"moon" in opened().would_replace(post(body="New."), receipt)["how-tides-work.txt"]
    told = opened().withdraw(edition, receipt)
    assert (told.state, "delete the post how-tides-work" in told.notices[0]) == ("draft", True)
    (blog.folder / "posts" / "how-tides-work.json").unlink()
    assert opened().withdraw(edition, told).state == "withdrawn"
