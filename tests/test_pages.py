"""The pages that must agree with the code."""

import re
from pathlib import Path

import pytest

from organism.kernel import autonomy

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("agents/*/*/AGENTS.md")])


def test_the_autonomy_page_shows_the_table_that_the_code_obeys():
    assert autonomy.markdown() in (ROOT / "AUTONOMY.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_between_pages_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
