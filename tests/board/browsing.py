"""Real Chromium for the board's tests. Import `browser` and `page`, and define `served`."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000
AXE = Path(sys.prefix, "axe/node_modules/axe-core/axe.min.js")
"""bin/check installs it."""
_OF_A_TERMINAL = re.compile(r"`|\B--[a-z]|\bbrain [a-z]|verdict [0-9a-f]{6}|(?:workspace|task):\w")
# What is set in a fixed width is a file's own text.
_WORDS = """() => {
  const main = document.querySelector("main").cloneNode(true);
  const unread = "pre, textarea, noscript, details:not([open])";
  main.querySelectorAll(unread).forEach((each) => each.remove());
  return main.textContent;
}"""
_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter((each) => ["serious", "critical"].includes(each.impact))
  .map((each) => [each.id, each.nodes[0].html])"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("There is no `chromium` on PATH.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def page(browser, served):
    """Signed in. A console error, which a CSP violation is too, fails the test."""
    context = browser.new_context(base_url=served.url)
    context.set_default_timeout(PATIENCE)
    page, troubles = context.new_page(), []
    page.refusals = []

    def hear(message):
        if re.search("status of 4", message.text):
            page.refusals.append(message.text)
        elif message.type == "error":
            troubles.append(message.text)

    page.on("console", hear)
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.goto(served.link)
    yield page
    context.close()
    assert not troubles


def tab_to(page, target):
    expect(target).to_be_visible()
    element = target.element_handle()
    for _ in range(60):
        if element.evaluate("target => target === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def press(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name, exact=isinstance(name, str)))
    page.keyboard.press("Enter")


def editor(page, question):
    expect(page.locator("#question")).to_have_text(question)
    expect(page.locator("#editor")).to_be_editable()
    return page.locator("#editor")


def audit(page):
    """It speaks the board's own words, fits its window, and has no serious fault by axe-core."""
    assert not _OF_A_TERMINAL.findall(page.evaluate(_WORDS)), page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    if AXE.exists():
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text())
        assert page.evaluate(_FAULTS) == [], page.url
