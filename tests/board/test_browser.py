"""The whole job in real Chromium, by keyboard, against the real server and the loopback model."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.agents.journey import tutor
from tests.agents.write import author
from tests.board.browsing import browser as browser
from tests.board.browsing import editor, press, tab_to
from tests.board.browsing import page as page
from tests.conftest import EXAMPLES
from tests.doors.http.serving import serving
from tests.servers.anthropic import Reply

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def notes(brain, tmp_path):
    """The note on spring tides, with markup in its title and in a passage."""
    text = (EXAMPLES / "tides" / "spring-and-neap-tides.md").read_text()
    text = text.replace("Spring and neap tides", "Spring and neap tides \\<b>&amp;")
    text = text.replace("than usual.", f"than usual. Never paste \\{MARKUP} in a tide table.")
    (tmp_path / "tides").mkdir()
    (tmp_path / "tides" / "spring.md").write_text(text)
    assert brain("ingest", tmp_path / "tides").code == 0


@pytest.fixture
def served(workspace, notes, claude):
    claude.responder = lambda body: (tutor if tutor.handles(body) else author).answer(body)
    with serving(workspace) as running:
        yield running
        claude.release()


def evidence_for(page, words):
    """Go on to a sentence with the arrow key."""
    for _ in range(30):
        if words in page.evaluate("document.activeElement.textContent"):
            return page.locator(".finding:visible")
        page.keyboard.press("ArrowRight")
    pytest.fail(f"The arrow key does not reach {words!r}")


def shows_as_text(place, text):
    expect(place).to_contain_text(text)
    assert not place.page.locator("main img, main script:not([src^='/board/views/'])").count()


def test_from_the_prompt_through_an_edit_to_a_published_article(page, claude):
    fact = "Our harbour master posts the tide table every Monday."
    tab_to(page, page.get_by_label("What shall we work on?"))
    page.keyboard.insert_text("write an article about spring and neap tides")
    page.keyboard.press("Enter")

    editor(page, "Research to this guideline?")
    expect(page.locator(".run-head")).to_contain_text("Taken as Write")
    press(page, "Go on")
    tab_to(page, editor(page, "Write from this research?"))
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(f"\n{fact}\n")

    def slowly(body):
        if author.stage(body) != "draft":
            return author.answer(body)
        title, _, rest = author.draft(body).partition("\n")
        return Reply(f"{title}\n\nWhy not \\{MARKUP}?\n{rest}", hang=True)

    claude.responder = slowly
    page.keyboard.press("Control+Enter")
    shows_as_text(page.locator(".streamed[open]"), MARKUP)
    expect(page.locator("#status")).to_have_text("running")
    assert fact not in page.locator(".streamed[open]").inner_text()
    claude.release()

    editor(page, "Save this draft as the article?")
    press(page, "Go on")
    expect(page.locator("#outcome")).to_have_text("Done")
    expect(page.locator("#usage")).to_contain_text(re.compile(r"\d in, [\d,]+ out"))
    press(page, "See it beside its evidence", "link")

    shows_as_text(page.locator("#piece"), MARKUP)
    tab_to(page, page.locator(".sentence[aria-current]"))
    source = evidence_for(page, "Spring tides occur")
    shows_as_text(source.locator("blockquote"), MARKUP)
    shows_as_text(source.locator("cite"), "tides <b>&")
    expect(source.locator("mark").first).to_contain_text("Spring tides occur")
    expect(evidence_for(page, fact)).to_contain_text("typed by you")

    expect(page.locator("#verdict strong")).to_have_text("YELLOW")
    claude.responder = lambda body: Reply("Not now.", status=400)  # The listing falls to the rules.
    press(page, "Publish")
    expect(page.locator("#question")).to_contain_text("Go on despite this")
    press(page, "Yes")
    press(page, "Open the published page", "link")
    expect(page).to_have_url(re.compile("/site/"))
    shows_as_text(page.locator("article"), fact)
    assert not page.refusals


def test_a_stale_edit_is_kept_and_a_failed_or_cancelled_run_goes_on(
    page, served, claude, workspace
):
    claude.queue(Reply(MARKUP, status=400))
    run = served.start("write", topic=f"spring tides {MARKUP}")
    page.goto(f"/board/runs/{run}")
    shows_as_text(page.locator("h1"), MARKUP)
    shows_as_text(page.locator(".outcome.bad"), MARKUP)
    press(page, "Resume")

    box = editor(page, "Research to this guideline?")
    (file,) = workspace.glob("mind/*/*/guideline.md")
    file.write_text(file.read_text() + "\nFrom an editor.\n")
    tab_to(page, box)
    page.keyboard.insert_text("From the board.\n")
    press(page, "Go on")
    expect(page.locator("#theirs")).to_contain_text("From an editor.")
    assert len(page.refusals) == 1
    assert "From the board." in box.input_value()
    assert "From the board." not in file.read_text()
    press(page, "Replace it with my text")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert "From the board." in file.read_text()

    page.get_by_role("button", name="Cancel the run").press("Enter")
    expect(page.locator("#outcome")).to_have_text("Cancelled")
    press(page, "Resume")
    expect(editor(page, "Research to this guideline?")).to_have_value(file.read_text())


def test_a_run_is_cancelled_while_the_model_hangs(page, served, claude):
    claude.queue(Reply("Thinking it over", hang=True))
    page.goto(f"/board/runs/{served.start('write', topic='spring tides')}")
    while not claude.requests:
        page.wait_for_timeout(50)
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.locator("#outcome")).to_have_text("Cancelled")  # The model was never released.


def test_through_a_lesson(page, claude):
    taught = []

    def teach(body):
        reply = tutor.reply(tutor.prompt(body), tutor.fields(body))
        if "reference" in reply:
            taught.append(reply["reference"])
            reply["question"] = f"{reply['question'][:-1]}, unlike {MARKUP}?"
        return json.dumps(reply)

    def say(words):
        turns = page.locator("#talk .reply").count()
        tab_to(page, page.get_by_label("Your reply"))
        page.keyboard.insert_text(words)
        page.keyboard.press("Enter")
        expect(page.locator("#talk .reply")).to_have_count(turns + 1)
        expect(page.locator("#live")).to_be_hidden()
        return page.locator("#talk .reply").last

    claude.responder = teach
    press(page, "Journey", "link")
    press(page, "Start")
    press(page, re.compile("^1 tides", re.IGNORECASE))
    expect(page.locator("#talk .reply")).to_have_count(2)
    say("1")
    shows_as_text(say("Learn it"), MARKUP)
    expect(say(taught[-1])).to_contain_text("Correct.")
    expect(say(taught[-1])).to_contain_text("Parts passed: 1 of 1")
    expect(page.locator(".progress")).to_contain_text("tides <b>&")
