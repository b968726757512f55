import threading
from datetime import UTC, datetime

import pytest

from organism import Post
from organism.kernel.brain import Brain
from organism.packs.writing.delivery.illustration_styles import (
    FULL_BLEED,
    NO_TEXT,
    STYLES,
    style_for,
)
from organism.packs.writing.delivery.illustrations import MOST_FIGURES, illustrate
from organism.workspace import Workspace
from tests.servers.gemini import KEY, candidate, inline

BODY = "One.\n\n![A buoy](image: a buoy (red) at sea)\n\nTwo.\n\n![A pier](image: a pier)\n"


@pytest.fixture
def draw(tmp_path):
    def run(body=BODY, settings="", title="Tides", **fields):
        (tmp_path / "brain.toml").write_text(f"[images]\n{settings}")
        date = datetime(2026, 1, 1, tzinfo=UTC)
        post = Post(id="tides", slug="tides", title=title, date=date, body=body, **fields)
        return illustrate(post, tmp_path, Brain(Workspace(tmp_path)).workspace.settings.images)

    return run


def prompts(gemini):
    return [request["contents"][0]["parts"][0]["text"] for request in gemini.requests]


def geometry(gemini, name):
    return [request["generationConfig"]["imageConfig"][name] for request in gemini.requests]


def test_the_cover_and_figures_are_drawn_together_in_one_style(gemini, draw):
    gemini.meeting = threading.Barrier(3, timeout=20)
    post, notices = draw()
    buoy, pier = (name for name in post.pictures if name != post.cover)
    assert post.body == f"One.\n\n![A buoy]({buoy})\n\nTwo.\n\n![A pier]({pier})\n"
    assert (notices, len(set(post.pictures.values()))) == ([], 3)
    rules = f"{STYLES[style_for('Tides')]}\n\n{NO_TEXT}\n\n{FULL_BLEED}"
    assert all(prompt.endswith(rules) for prompt in prompts(gemini))
    assert f"a buoy (red) at sea\n\n{rules}" in prompts(gemini)
    assert sorted(geometry(gemini, "aspectRatio")) == ["16:9", "3:2", "3:2"]


def test_titles_spread_over_all_ten_styles():
    assert len({style_for(f"Title {number}") for number in range(200)}) == len(STYLES) == 10


def test_republishing_draws_only_what_is_new_even_under_a_new_title(gemini, draw, monkeypatch):
    first = draw()[0]
    assert style_for("Neaps") != style_for("Tides")
    draw(BODY + "\n![A gull](image: a gull)", title="Neaps")
    assert len(gemini.requests) == 4
    assert STYLES[style_for("Tides")] in prompts(gemini)[-1]
    monkeypatch.delenv("GEMINI_API_KEY")
    assert draw() == (first, [])


def test_a_rejected_size_is_retried_at_1k(gemini, draw):
    post, notices = draw("Text.", 'model = "gemini-3.1-flash-lite-image"')
    assert (geometry(gemini, "imageSize"), notices) == (["2K", "1K"], [])
    assert post.cover in post.pictures


def test_a_failing_service_is_tried_twice_and_its_key_is_kept_out(gemini, draw):
    gemini.failures.extend([500] * 5)
    post, [notice] = draw("Text.")
    assert (len(gemini.requests), post.cover, post.pictures) == (2, None, {})
    assert "500" in notice
    assert KEY not in notice


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, "PROHIBITED_CONTENT"),
        (candidate(finish="IMAGE_SAFETY"), "IMAGE_SAFETY"),
        (candidate({"text": "I would rather not."}), "no picture"),
        (candidate(inline(b"<html>")), "no picture"),
    ],
)
def test_a_refusal_costs_only_that_picture(gemini, draw, reply, said):
    gemini.replies["a buoy"] = reply
    post, [notice] = draw(cover="mine.png", pictures={"mine.png": b"mine"})
    assert post.body.startswith("One.\n\nTwo.\n\n![A pier](figure-")
    assert (len(gemini.requests), len(post.pictures), post.cover) == (2, 2, "mine.png")
    assert "A buoy" in notice
    assert said in notice


def test_nothing_is_asked_for_when_off_or_when_it_could_not_be_kept(gemini, draw, tmp_path):
    assert "off" in draw(settings="enabled = false")[1][0]
    assert draw("Text.", "enabled = false")[1] == []
    (tmp_path / "illustrations").write_text("a file")
    post, [notice] = draw()
    assert "cannot be written" in notice
    assert (post.body, gemini.requests) == ("One.\n\nTwo.\n", [])


def test_figures_past_the_limit_are_named(draw):
    body = "\n\n".join(f"![n{n}](image: scene {n})" for n in range(MOST_FIGURES + 1))
    assert draw(body)[1][-1].startswith(f"It goes without the figure “n{MOST_FIGURES}”. At most")


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("![a](image: x)\n\nText.", "Text."),
        ("See ![a](image: x) this (or that).", "See this (or that)."),
        ("A.\n\n![a [b] `c`](image: one,\ntwo (three (four)))\n\nB.", "A.\n\nB."),
        ("A.\n\n![a](image: never closed\n\nB (b).", "A.\n\nB (b)."),
        ("A.\n\n![a](image: a smile :) in sand)\n\nB.", "A.\n\nB."),
        ("A (see ![a](image: x))", "A (see)"),
        ("- a\n- ![a](image: x)\n- b", "- a\n- b"),
        ("A.\n\n[![a](image: x)](https://example.com)\n\nB.", "A.\n\nB."),
        ("![a](image: x) ![b](image:)\n\nB.", "B."),
        ("A.\n\n![a](image: x)\n\n```\na\n\n\n\nb\n```", "A.\n\n```\na\n\n\n\nb\n```"),
    ],
)
def test_without_a_key_a_figure_leaves_no_mark(draw, body, left):
    post, notices = draw(body)
    assert post.body == left
    assert "GEMINI_API_KEY" in notices[0]


def test_code_and_the_authors_pictures_are_left_alone(draw):
    body = "`![a](image: x)`\n\n```\n![a](image: x)\n```\n\n![b](image.png)\n"
    assert draw(body)[0].body == body
