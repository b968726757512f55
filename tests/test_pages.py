"""The pages that must agree with the code."""

import re
from pathlib import Path

import pytest

from bin import reference
from organism.kernel import policies

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("agents/*/*/AGENTS.md")])


def test_the_autonomy_page_shows_the_table_that_the_code_obeys():
    assert policies.markdown() in (ROOT / "AUTONOMY.md").read_text()


def test_the_reference_pages_are_fresh(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    stale = [path.name for path, text in reference.pages().items() if path.read_text() != text]
    assert stale == [], "Run: python bin/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_between_pages_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)", text):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
