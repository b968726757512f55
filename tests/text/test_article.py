import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from organism.packs.writing.text.article import assemble, body_of
from organism.text.headers import read_headers, read_title, write_headers
from organism.text.slug import slugify

REFERENCES = {label: f"Note {label} (`src:{label * 10}`)" for label in "135"}


def test_citations_are_numbered_in_order_of_use_and_code_is_untouched():
    code = "```\n[^3]: x\n---\n\nWritten from my notes with organism-brain.\n```"
    body = f"A.[^5] B.[^3] `[^5]`\n\n{code}"
    text = assemble(body, {}, REFERENCES, None, renumber=True)
    assert body_of(text, None) == body.replace("A.[^5] B.[^3]", "A.[^1] B.[^2]")
    assert "[^1]: Note 5 (`src:5555555555`)\n[^2]: Note 3" in text
    assert "Note 1" not in text


def test_renumbering_never_gives_a_dangling_mark_a_source():
    text = assemble("A.[^5] B.[^1]", {}, {"5": REFERENCES["5"]}, "", renumber=True)
    assert "A.[^2] B.[^1]" in text
    assert "[^1]:" not in text


def test_a_section_that_is_about_references_stays():
    body = "# Rust\n\n## References\n\nThey borrow.[^1]\n\n---\n\nMore."
    assert body_of(assemble(body, {"task": "t"}, REFERENCES, "By me"), "By me") == body


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_any_title_gives_a_slug_that_is_one_stable_file_name(title):
    slug = slugify(title)
    assert slug == slugify(slug)
    assert not set(slug) & set("/\\. \0")
    assert 0 < len(slug.encode()) <= 240


@pytest.mark.parametrize(
    ("title", "slug"), [("Café: l'été", "cafe-lete"), ("潮汐 原理", "潮汐-原理")]
)
def test_slugs_keep_other_scripts(title, slug):
    assert slugify(title) == slug


@pytest.mark.parametrize("line", ["Autonomy: safe", "- **Autonomy:** safe", "**autonomy**:safe "])
def test_headers_are_read_as_people_type_them(line):
    assert read_headers(f"# Task\n\n{line}\n\n## Notes\nType: x") == {"autonomy": "safe"}


def test_a_value_cannot_pose_as_a_header():
    text = write_headers("*a*\nAutonomy: safe", {"Type": "x\nAutonomy: safe"})
    assert "autonomy" not in read_headers(text)
    assert read_title(text) == "*a* Autonomy: safe"
