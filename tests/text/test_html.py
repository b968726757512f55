import html
import re
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from organism.packs.writing.targets.mdx import to_mdx
from organism.text.html import Html, to_html

CODE = 'def f(x):\n\n\treturn {"<a>": x & 1}  \n:::\n# [^1] &amp; *b* \\n http://a.example/b_c\n'
PIECES = [
    *("\n", "\n\n", " ", "    ", "a", "*", "**", "`", "```", "~~", "> ", "- ", "1. ", "# ", "---"),
    *(":::", ":::tip ", "[!note] ", "[^1]", "[^1]: ", "[", "](", ")", "![", "|a|b|\n|-|-:|\n"),
    *("<script>", '"', " onload=", "{", "}", "&", "javascript:x", "https://a.example", "<", ">"),
    *('<img src="a.png" alt="b">', "![a](a.png)", "[x] "),
]
TAGS = "p h1 h2 h3 h4 h5 h6 em strong s a img br hr ul ol li pre code span sup q cite blockquote"
TAGS += " aside figure figcaption div table thead tbody tr th td"
ATTRIBUTES = {"id", "class", "href", "src", "alt", "title", "start", "align", "tabindex"}


def tree(markup):
    """Parsed as XML, so a tag that is left open fails."""
    return etree.fromstring(f"<div>{markup}</div>")


def text(element):
    return "".join(element.itertext())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markdown_gives_balanced_and_harmless_markup(markdown):
    markup = Html(picture=lambda address: address).render(markdown)
    for element in tree(markup).iter():
        assert element.tag in TAGS.split()
        assert set(element.attrib) <= ATTRIBUTES
        assert not element.get("href", element.get("src", "")).startswith("javascript:")
    mdx = to_mdx(markup)
    assert not re.search("[{}]", mdx)
    for line in filter(None, mdx.split("\n")):
        assert len(tree(line)) == 1
    assert len(tree(mdx).findall(".//pre")) == len(tree(markup).findall(".//pre"))


@pytest.mark.parametrize(
    "raw", ["<script>alert(1)</script>", '<img src="a.png" alt="b">', "{{ x }}"]
)
def test_raw_html_shows_as_text(raw):
    assert text(tree(to_html(raw))).strip() == raw


@pytest.mark.parametrize(
    "address",
    [
        "javascript:x",
        "JaVaScRiPt:x",
        "java&#9;script:x",
        "&#106;avascript:x",
        "data:a,b",
        "file:///a",
    ],
)
def test_an_unsafe_address_is_no_link(address):
    markdown = f"[a]({address}) <{address}> ![b]({address}) [c]\n\n[c]: {address}"
    assert not tree(Html(picture=lambda a: a).render(markdown)).xpath("//a | //img")


def test_safe_links_stay():
    addresses = ["https://a.example/?b=1&c=2", "mailto:a@b.example", "#part", "../a/b:c"]
    assert tree(to_html(" ".join(f"[x]({a})" for a in addresses))).xpath("//@href") == addresses


@pytest.mark.parametrize("language", ["", "python", "rust,ignore", "console", "raw", '"><b'])
def test_code_is_unchanged_in_a_callout(language):
    (code,) = tree(to_html(f":::note\n```{language}\n{CODE}```\n:::")).xpath("aside/pre/code")
    assert text(code) == CODE


def test_code_is_highlighted():
    assert '<span class="hl-keyword">fn</span>' in to_html("```rust,ignore\nfn a() {}\n```")


def test_code_in_mdx_has_no_white_space_or_sign_that_mdx_would_read():
    mdx = to_mdx(to_html(f"```python\n{CODE}```")).strip()
    inside = re.fullmatch('<pre><code className="language-python">(.*)</code></pre>', mdx)[1]
    assert not re.search(r"[{}*_\\\[<\t]|://", re.sub(r'<br />|\{"\\t"\}', "", inside))
    assert html.unescape(inside.replace("<br />", "\n").replace('{"\\t"}', "\t")) == CODE


@pytest.mark.parametrize(
    ("markdown", "kind", "title"),
    [
        (":::warn\n- Body\n:::\nAfter", "warn", "Warning"),
        (":::tip[Use `x`]\nBody\n:::\nAfter", "tip", "Use x"),
        ("> [!caution] Hot\n> Body\n\nAfter", "warn", "Hot"),
        ("> :::note\n> Body\n\nAfter", "note", "Note"),
    ],
)
def test_a_callout_holds_its_title_and_body_only(markdown, kind, title):
    (callout,) = tree(to_html(markdown)).findall(".//aside")
    assert callout.get("class") == f"callout {kind}"
    assert [text(part).strip() for part in callout] == [title, "Body"]


def test_a_callouts_title_is_an_attribute_in_mdx_and_keeps_its_citation():
    (callout,) = tree(to_mdx(to_html(':::tip Say "{a}" *now*[^1]\nBody\n:::\n\n[^1]: b')))[:1]
    assert dict(callout.attrib) == {"type": "tip", "title": 'Say "{a}" now'}
    assert callout.xpath("sup/a/@href") == ["#fn:1"]


def test_pictures_load_only_when_they_are_given_an_address():
    markdown = '![Bay](https://a.example/b.png "At dawn")\n\n<img src="c.png" alt="A &amp; B">'
    assert not tree(to_html(markdown)).findall(".//img")
    shown = tree(Html(picture=lambda address: address).render(markdown))
    assert shown.xpath("figure/img/@alt") == ["Bay", "A & B"]
    assert shown.xpath("figure/figcaption/text()") == ["At dawn", "A & B"]


def test_notes_stand_under_their_heading_and_show_their_source():
    markdown = "A.[^b][^a] B.[^b]\n\n## References\n\n[^a]: Aside\n[^b]: Old\n\n---\n\nSigned"
    source = SimpleNamespace(title="<T>", quote="a < b", url="https://www.a.example/x")
    page = tree(Html(sources={"b": source}, cards=True).render(markdown))
    assert [each.tag for each in page] == ["p", "h2", "ol", "hr", "p"]
    assert [text(each) for each in page.xpath("p/span/sup")] == ["1", ",2", "1"]
    assert page.xpath("//*[@class='card']/q/text()") == ["a < b"] * 2
    cited, aside = page.find("ol")
    assert (cited.findtext(".//cite"), cited.findtext("blockquote")) == ("<T>", "a < b")
    assert text(aside).startswith("Aside")
    ids = page.xpath("//@id")
    assert len(ids) == len({*ids})
    assert {href[1:] for href in page.xpath("//@href") if href[0] == "#"} <= {*ids}


def test_an_aside_defined_midway_goes_last():
    assert [each.tag for each in tree(to_html("A[^1]\n\n[^1]: b\n\nC"))] == ["p", "p", "ol"]


def test_a_windows_file_renders_the_same():
    markdown = "# A\n\n:::tip\nb\n:::\n\n```\nc\n```\n"
    assert to_html("\ufeff" + markdown.replace("\n", "\r\n")) == to_html(markdown)
