from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from organism import BrainError, Edition, InputError, Order, Post
from organism.packs.writing.targets.devto import PAGE, target
from tests.servers.devto import KEY, DevToServer


@pytest.fixture
def forem(monkeypatch):
    monkeypatch.setenv("DEVTO_API_KEY", KEY)
    slept = []
    monkeypatch.setattr(f"{target.__module__}.time", SimpleNamespace(sleep=slept.append))
    with DevToServer() as server:
        server.clock = lambda: sum(slept)
        yield server


@pytest.fixture
def devto(forem, workspace):
    return target(Order(target="devto"), {"url": forem.url}, workspace)


def post(**changes):
    usual = {"id": "task-1", "slug": "tides", "title": "Tides", "body": "The moon pulls.\n"}
    return Post(date=datetime(2024, 5, 1, tzinfo=UTC), **usual | changes)


def test_publishing_again_updates_the_draft_however_far_down_the_list(forem, devto):
    first = devto.deliver(post(), None)
    for number in range(PAGE):
        forem.add(title=f"Draft {number}")
    changed = post(title="Another title", body="The sun too.")
    assert devto.drift(changed, first) is None
    second = devto.deliver(changed, first)
    assert (second.state, second.location) == ("draft", first.location)
    assert (len(forem.articles), forem.articles[0]["title"]) == (PAGE + 1, "Another title")


@pytest.mark.parametrize("title", ["Tides", "Retitled meanwhile"])
def test_a_lost_reply_gives_one_post(forem, devto, title):
    receipt = None
    for each in (post(), post(body="An update.")):
        forem.lose_next_reply = True
        with pytest.raises(BrainError, match="No reply"):
            devto.deliver(each, receipt)
        retry = post(title=title, body="An update.")
        assert devto.drift(retry, receipt) is None
        receipt = devto.deliver(retry, receipt)
    assert [(a["title"], a["body_markdown"]) for a in forem.articles] == [(title, "An update.\n")]


def test_an_edit_there_or_anothers_post_is_drift(forem, devto):
    receipt = devto.deliver(post(), None)
    forem.articles[0]["body_markdown"] += "Typed in the editor."
    assert "+Typed in the editor." in devto.drift(post(), receipt)
    assert "+Typed in the editor." in devto.drift(post(id="other", body="Unlike it."), None)


def test_a_live_post_is_never_unpublished_or_changed_in_silence(forem, devto):
    receipt = devto.deliver(post(), None)
    forem.articles[0]["published"] = True
    assert devto.drift(post(), receipt) is None
    assert (devto.deliver(post(), receipt).state, forem.writes) == ("live", 1)
    assert "It is live" in devto.drift(post(body="New."), receipt)
    assert devto.deliver(post(body="New."), receipt).state == "live"
    assert [each["published"] for each in forem.articles] == [True]


@pytest.mark.parametrize("before", ["", " \n", "![A wave](wave.png)\n\n"])
def test_front_matter_cannot_publish_it(forem, devto, before):
    body = f"{before}---\npublished: true\n---\nText."
    sly = post(body=body, fields={"published": True}, pictures={"wave.png": b"1"})
    assert devto.deliver(sly, None).state == "draft"
    assert forem.articles[0]["published"] is False


def test_text_stays_text_and_what_is_left_out_is_said(forem, devto):
    code = "```html\n<script>{% if %}{{ a }}</script>\t\n:::note\n![x](wave.png)\n```\n"
    words = (
        "<script> {% embed x %} `<b>{{`\n\n![A wave](wave.png)\n\n![Far](https://a.example/b.png)"
    )
    title, tags = '"<script>": {{ ../ 潮汐', ["Sea Level", "sea-level", "c++", "潮汐", "d", "e"]
    body = f"{words}\n\n:::tip\nLook up.\n:::\n\n{code}"
    receipt = devto.deliver(
        post(title=title, body=body, tags=tags, pictures={"wave.png": b""}), None
    )
    [sent] = forem.articles
    assert (sent["title"], sent["tags"]) == (title, ["sealevel", "c", "潮汐", "d"])
    assert sent["body_markdown"] == (
        "&lt;script> {% raw %}{%{% endraw %} embed x %} `<b>{{`\n\n\n\n"
        f"![Far](https://a.example/b.png)\n\n> **Tip**\n>\n> Look up.\n\n{code}"
    )
    assert "wave.png" in receipt.notices[0]
    assert "four tags" in receipt.notices[1]


def test_refusals_name_their_cause_and_never_the_key(forem, devto, monkeypatch, workspace):
    assert devto.problems() == []
    forem.refuse_next_write = 429
    with pytest.raises(BrainError, match="429: Rate limit"):
        devto.deliver(post(), None)
    with pytest.raises(InputError, match="128 characters"):
        devto.deliver(post(title="t" * 129), None)
    for key, cause in (("wrong", "refused the key"), ("wrong\nx", "not a key"), ("", "not set")):
        monkeypatch.setenv("DEVTO_API_KEY", key)
        [problem] = devto.problems()
        assert cause in problem[0]
        assert "wrong" not in str(problem)
    with pytest.raises(InputError, match="url"):
        target(Order(target="devto"), {"url": "http://forem.example"}, workspace)
    assert not forem.articles


def test_through_the_command_a_lost_reply_resumes_to_one_draft(brain, forem, workspace, tmp_path):
    brain("init", workspace)
    (workspace / "brain.toml").write_text(f'[targets.devto]\nurl = "{forem.url}"\n')
    (tmp_path / "tides.md").write_text("# Tides\n\nThe moon pulls on the sea.\n")
    forem.lose_next_reply = True
    failed = brain("publish", tmp_path / "tides.md", "--to", "devto", "--json").json
    done = brain("resume", failed["run"], "--json").json
    assert (failed["status"], done["state"], len(forem.articles)) == ("failed", "draft", 1)
    stored = (file.read_bytes() for file in workspace.rglob("*") if file.is_file())
    assert not any(KEY.encode() in data for data in stored)


def test_it_lists_once_and_waits_as_it_is_told(forem, devto):
    receipt = None
    for number in range(20):
        each = post(body=f"Version {number}.")
        assert (devto.problems(), devto.drift(each, receipt)) == ([], None)
        devto.would_replace(each, receipt)
        receipt = devto.deliver(each, receipt)
    assert (len(forem.reads), len(forem.articles)) == (40, 1)
    assert forem.clock() >= 60


@pytest.mark.parametrize(
    ("wrapped", "sent"),
    [
        ("One\ntwo *a\nb*.\n\nThree", "One two *a b*.\n\nThree"),
        ("- One\n  two\n- Three\n  > a\n  > b", "- One two\n- Three\n  > a b"),
        ("A[^1]\n\n[^1]: One\n    two", "A[^1]\n\n[^1]: One two"),
        ("One  \ntwo\\\nthree\nfour", "One  \ntwo\\\nthree four"),
        ("潮汐是\n海水。", "潮汐是海水。"),
        ("```\na\nb\n```\n\n| a |\n|---|\n| b |", None),
    ],
)
def test_paragraphs_are_sent_unwrapped(forem, devto, wrapped, sent):
    devto.deliver(post(body=wrapped), None)
    assert forem.articles[0]["body_markdown"] == f"{sent or wrapped}\n"


def test_another_article_of_the_same_title_is_never_taken(forem, devto):
    devto.leave_alone([devto.deliver(post(), None)])
    twin = post(id="other", body="Another view.")
    assert devto.drift(twin, None) is None
    with pytest.raises(BrainError, match="five minutes"):
        devto.deliver(twin, None)
    assert [each["body_markdown"] for each in forem.articles] == ["The moon pulls.\n"]


@pytest.mark.parametrize("pinned", [False, True])
def test_withdrawing_unpublishes_and_says_so_only_if_it_did(forem, devto, pinned):
    receipt = devto.deliver(post(), None)
    forem.articles[0]["published"] = True
    if pinned:
        forem.articles[0]["body_markdown"] = "---\npublished: true\n---\nThe moon pulls."
    edition = Edition(id="task-1", slug="tides", date=post().date)
    assert b"The moon pulls." in devto.would_withdraw(edition, receipt)["post.md"]
    after = devto.withdraw(edition, receipt)
    assert after.state == ("live" if pinned else "withdrawn")
    assert forem.articles[0]["published"] is pinned
    assert devto.deliver(post(title="Back"), after).location == receipt.location
