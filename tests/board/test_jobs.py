"""Each job on the board, in real Chromium with no model, at a phone's width and in the dark."""

import csv
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from organism.workspace import Workspace
from tests.agents.code.shop import GIT, Shop
from tests.board.browsing import AXE, audit, editor, press
from tests.board.browsing import browser as browser
from tests.board.browsing import page as page
from tests.conftest import EXAMPLES
from tests.doors.http.serving import KEY
from tests.doors.http.serving import served as served

PHASES = "The Moon's phases repeat every 29.5 days"


@pytest.fixture(autouse=True)
def _on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")


@pytest.fixture
def tides(tmp_path):
    folder = tmp_path / "tide notes"
    folder.mkdir()
    shutil.copy(EXAMPLES / "tides" / "spring-and-neap-tides.md", folder / "spring.md")
    return folder


@pytest.fixture
def notes(brain, tides):
    assert brain("ingest", tides).code == 0
    return tides


def click(place, name, role="button"):
    place.get_by_role(role, name=name, exact=isinstance(name, str)).first.click()


def go(page, name):
    click(page.get_by_role("navigation", name="Sections"), name, "link")
    expect(page.locator("nav [aria-current]").first).to_have_text(name)


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text)


def answer(page, question, option="Yes"):
    shows(page, "#question", question)
    click(page.locator(".asking"), option)


def downloaded(page, name, role="button"):
    with page.expect_download() as download:
        click(page, name, role)
    return Path(download.value.path()).read_text()


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed. bin/check does that.")
def test_every_empty_page_says_what_to_do_and_passes_axe(page):
    page.emulate_media(color_scheme="light")
    for name, words in {
        "Home": "Add the folder",
        "Notes": "None yet. Add the folder",
        "Search": "Add a folder of notes",
        "Writing": "Write one from your notes",
        "Journey": "Start",
        "Cards": "Start a lesson",
        "Tasks": "File a task",
        "Runs": "Say what you want",
        "Agents": "Conductors",
    }.items():
        go(page, name)
        shows(page, "main", words)
        if name == "Agents":  # It is the reference for the commands too.
            page.evaluate("document.querySelectorAll('main code').forEach((each) => each.remove())")
        audit(page)


def test_a_folder_is_added_made_public_and_forgotten(page, tides, brain):
    def folders():
        return [
            (f["path"], f["public"]) for f in brain("ingest", "--list", "--json").json["folders"]
        ]

    page.get_by_label("Folder").fill(f"{tides}-gone")
    press(page, "Add the folder")
    shows(page, "#welcome .error", "No such file")
    held = []
    page.route("**/conductors/ingest*", lambda route: held.append(route), times=1)
    press(page, "Add the folder")
    expect(page.locator("#welcome form[aria-busy]")).to_be_visible()
    page.get_by_label("Folder").fill(f'"{tides}"')
    press(page, "Add the folder")  # It is not lost, though the first is still under way.
    held[0].continue_()
    shows(page, "#flash", "1 added")
    expect(page.locator("#welcome, #failed")).to_have_count(0)

    go(page, "Notes")
    shows(page, ".folders", str(tides))
    press(page, "Make public")
    audit(page)
    press(page, "No, leave it")
    assert folders() == [(str(tides), False)]
    press(page, "Make public")
    click(page.locator("dialog"), "Make public")
    shows(page, ".folders .badge", "public")
    assert folders() == [(str(tides), True)]

    click(page, "Forget")
    click(page.locator("dialog"), "Forget")
    shows(page, "#flash", "Forgot 1 note")
    assert folders() == []
    assert (tides / "spring.md").exists()


def test_a_hit_and_a_citation_open_the_note_at_their_lines(page, tides, brain):
    boat = "---\ntags: [boat]\ndate: 2020-05-01\n---\n# Boat\n\n- [ ] Scrape the hull at low tide\n"
    (tides / "boat.md").write_text(
        boat + "\n## Mast\n\nThe mast is $9.5^2$ feet. See [[spring]].\n"
    )
    brain("ingest", tides)
    go(page, "Search")
    page.get_by_label("Search for").fill("tide")
    page.get_by_text("Filters").click()
    page.get_by_label("Tags").fill("boat")
    page.get_by_label("Dated until").fill("2021-01-01")
    page.get_by_label("Has an open task").check()
    click(page, "Search")
    expect(page.locator(".hits a")).to_have_text(["Boat"])

    page.get_by_label("Your question").fill("How often do the Moon's phases repeat?")
    press(page, "Ask")
    shows(page, ".cited-answer", PHASES)
    audit(page)
    click(page, "Source 1", "link")
    expect(page.locator(".cited", has_text=PHASES)).to_have_count(1)
    expect(page.locator("#cited")).to_be_in_viewport()
    page.go_back()
    shows(page, ".cited-answer", PHASES)

    click(page.locator(".hits"), "Boat", "link")
    expect(page.locator(".cited")).to_have_text([re.compile("Scrape the hull")])
    audit(page)
    click(page.locator("article"), "spring", "link")
    shows(page, "article", PHASES)


def test_an_invalid_edit_is_mended_in_place_and_a_clash_shows_the_new_draft(page, notes, workspace):
    (workspace / "articles").mkdir(exist_ok=True)
    (workspace / "articles/neap-tides.md").write_text("# Neap tides\n\nAn older piece.\n")
    go(page, "Writing")
    page.get_by_label("Topic").fill("neap tides")
    click(page, "Write it")
    box = editor(page, "Research to this guideline?")
    guideline = box.input_value()
    box.fill(guideline.replace("Format: article", "Format: sonnet"))
    click(page, "Go on")
    shows(page, ".outcome", "Use article, post or docs")
    expect(box).to_have_value(re.compile("sonnet"))
    audit(page)
    box.fill(guideline)
    click(page, "Save and go on")
    editor(page, "Write from this research?")
    click(page, "Go on")
    editor(page, "Save this draft as the article?")
    box.fill(box.input_value().replace("\n## ", "\nI love the shore.\n\n## ", 1))
    click(page, "Go on")

    shows(page, "#question", "Replace it")
    click(page, "See it beside its evidence", "link")
    shows(page, ".versions [aria-current]", "Draft")
    shows(page, "#piece", "I love the shore.")


def test_an_own_draft_is_cited_published_changed_refreshed_and_withdrawn(page, notes, workspace):
    go(page, "Writing")
    page.get_by_label("Your draft").fill(f"# Moon\n\n{PHASES}. Otters counted 77 of them.\n")
    click(page, "Add citations")
    shows(page, ".outcome", "1 sentence wants a look")
    click(page, "See it beside its evidence", "link")
    task = page.url
    page.locator(".sentence", has_text=PHASES).click()
    shows(page, ".finding:visible", "Checked by rules")
    shows(page, "#verdict", "Otters counted")
    audit(page)
    click(page.locator(".finding:visible"), re.compile("spring.md, line"), "link")
    expect(page.locator(".cited", has_text=PHASES)).to_have_count(1)

    page.goto(task)
    click(page, "Edit", "link")
    expect(box := page.locator("#editor")).to_be_editable()
    audit(page)
    box.fill(box.input_value().replace(" Otters counted 77 of them.", ""))
    click(page, "Save and go back")
    shows(page, "#verdict", "GREEN")
    click(page, "Preview what would leave")
    shows(page, ".copyable", PHASES)
    shows(page, ".outgoing", "1 named in public")
    assert not (workspace / "site").exists()
    audit(page)
    click(page, "Publish it to site")
    expect(page.get_by_role("link", name="Open the published page")).to_be_in_viewport()

    page.goto(task)
    page.locator("#target").select_option("linkedin")
    click(page.locator("#deliver"), "Publish")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    text = (workspace / "outbox/moon.linkedin.txt").read_text()
    assert page.evaluate("navigator.clipboard.readText()") == downloaded(page, "Download") == text

    note = notes / "spring.md"
    note.write_text(note.read_text().replace("29.5 days", "29.53 days"))
    go(page, "Writing")
    shows(page, "#articles", "1 stale sentence")
    click(page, "Moon", "link")
    click(page, "Refresh it")
    shows(page, ".asking ins", "29.53")
    audit(page)
    answer(page, "Make this change")
    click(page, "See it beside its evidence", "link")
    site = page.locator(".posts > li", has_text="site")
    expect(site).to_contain_text("changed since")
    shows(page, "#task .badge", "Complete")
    click(site, "Withdraw")
    click(page.locator("dialog"), "Withdraw")
    expect(site).to_contain_text("withdrawn")
    audit(page)
    assert not [each for each in workspace.glob("site/**/*.html") if "29.5" in each.read_text()]


def test_a_lesson_becomes_cards_that_are_reviewed_and_exported(page, notes, workspace):
    def say(words):
        turns = page.locator("#talk .reply").count()
        page.get_by_label("Your reply").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator("#talk .reply")).to_have_count(turns + 1)
        expect(page.locator("#live")).to_be_hidden()

    go(page, "Journey")
    say("teach me spring tides")
    say("I don't know")
    audit(page)
    click(page.locator("#talk"), re.compile("spring.md, line"), "link")
    expect(page.locator("#cited")).to_be_visible()

    with closing(sqlite3.connect(Workspace(workspace).state)) as db, db:
        db.execute("UPDATE cards SET due = '2020-01-01T00:00:00+00:00'")
    go(page, "Cards")
    shows(page, "main", "1 is due")
    audit(page)
    lines = downloaded(page, "Export for Anki").splitlines()
    assert lines[0] == "#separator:tab"
    rows = [*csv.reader((line for line in lines if line[0] != "#"), delimiter="\t")]
    assert [len(row) for row in rows] == [4] * page.locator(".cards > li").count()
    click(page, "Review now")
    shows(page, "#talk .reply", "1 of 1")


def test_tasks_and_runs_are_managed_and_the_lists_follow(page, notes, brain):
    go(page, "Tasks")
    for told in ("Filed “Neap tides”", "already filed"):
        page.get_by_label("The idea").fill("Write a post about neap tides")
        click(page, "File it")
        shows(page, "#flash", told)
    click(page, "Drop")
    shows(page, "#view-dropped", "Neap tides")
    shows(page, "#group-draft", "Nothing is filed")
    audit(page)
    click(page.locator("#view-dropped"), "Restore")
    click(page, "Start")
    answer(page, "Start it?")
    editor(page, "Research to this guideline?")

    go(page, "Home")
    shows(page, "#group-active", "Neap tides")
    page.get_by_label("What shall we work on?").fill("half a thought")
    click(page, "Cancel Neap tides")
    shows(page, "#group-stopped", "Neap tides")
    shows(page, "#group-active", "Nothing is in hand")

    assert brain("write", "tides", "--profile", "nobody", "--no-model").code
    shows(page, "#failed", "nobody")
    audit(page)
    click(page, "Dismiss tides")
    expect(page.locator("#failed")).to_have_count(0)
    expect(page.get_by_label("What shall we work on?")).to_have_value("half a thought")


def test_a_code_task_is_followed_to_its_merge(page, tmp_path, workspace, brain, monkeypatch):
    (programs := tmp_path / "bin").mkdir()  # Without a real gh.
    (programs / "git").symlink_to(shutil.which("git"))
    for name, value in {"PATH": str(programs), **GIT}.items():
        monkeypatch.setenv(name, value)
    shop = Shop(tmp_path, workspace, brain).make()
    shop.configure()

    go(page, "Tasks")
    page.get_by_label("The idea").fill("Give a discount at checkout")
    page.get_by_label("Repository").fill(str(shop.clone))
    click(page, "File it")
    click(page, "Start")
    expect(page.locator("#editor")).to_have_value(re.compile("checkout.sh"))
    click(page, "Go on")
    shows(page, "#question", "Is it ready")
    audit(page)
    Path(page.locator(".copyable pre").inner_text(), "prices.sh").write_text("total=90\n")
    answer(page, "Is it ready")
    answer(page, "Push")
    shows(page, "#outcome", "Done")
    click(page, "See its plan, diff, tests and review", "link")
    shows(page, ".patch", "+total=90")
    audit(page)
    assert shop.total() == "total=100"
    click(page, "Merge it")
    answer(page, "Merge")
    expect(page.locator("#outcome").or_(page.get_by_role("heading", name="Remove"))).to_be_visible()
    assert shop.total() == "total=90"
    go(page, "Tasks")
    shows(page, "#group-complete", "discount")


def test_a_lost_key_and_a_missing_page_are_pages_with_a_way_on(page):
    page.goto("/site/nothing/")
    shows(page, "main", "The site has no such page")
    page.context.clear_cookies()
    page.goto("/board/tasks")
    audit(page)
    for key, heading in (("wrong", "Sign in again"), (KEY, "Tasks")):
        with page.expect_navigation():
            page.get_by_label("Key").fill(key)
            page.keyboard.press("Enter")
        shows(page, "h1", heading)
