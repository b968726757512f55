"""An article arrives as it was meant, or the person is told beforehand."""

import re
from datetime import UTC, datetime
from html import unescape
from pathlib import Path

import pytest

from organism.order import Cargo, Order
from organism.packs.writing.delivery.posts import compose
from organism.packs.writing.delivery.protocol import Edition
from organism.packs.writing.targets import devto, linkedin, mcp
from organism.packs.writing.targets.git import generators
from organism.packs.writing.targets.portable import portable
from organism.text.html import Html, undrawn
from organism.workspace import Workspace

PRICES = "A rope cost $12 in May and $9 in June."
INLINE = [r"x*y + z*w", r"\{3, 4\}", r"f[x](y)_i + g_j", "a<b", "[[1, 2]]", "n^[k] == m"]
BLOCKS = ["\\begin{aligned}\na &= b,\\; c \\\\\nd &= e\n\\end{aligned}", "F\n=\nma\n- kx"]
MATHS = "\n\n".join(
    [PRICES, *(f"So ${each}$ holds." for each in INLINE), *(f"$$\n{b}\n$$" for b in BLOCKS)]
)
SENT = {
    "folder": portable,
    "hugo": lambda post: generators.page(post, "hugo", None, set(), None).text,
    "jekyll": lambda post: generators.page(post, "jekyll", None, set(), None).text,
    "devto": lambda post: devto._fields(post)["body_markdown"],
    "mcp": lambda post: unescape(mcp._fields(post, {})["body"].replace("<br />", "\n")),
    "linkedin": linkedin._text,
}


@pytest.fixture
def preview(tmp_path):
    def preview(text):
        (article := tmp_path / "a.md").write_text(text)
        cargo = Cargo.load(Order(target="site", article=article), Workspace(tmp_path / "home"))
        return compose(cargo, Edition(id="a", slug="a", date=datetime.now(UTC)))

    return preview


def page(post):
    return Html(maths=True).render(post.body)


def test_the_site_draws_formulas_and_leaves_prices(preview):
    html = page(preview(MATHS).post)
    assert f"<p>{PRICES}</p>" in html
    assert (html.count("<math"), html.count('display="block"')) == (8, 2)
    assert not any(tag in html for tag in ("<em>", "<h1", "<li>", "<a ", "<script", "//"))


@pytest.mark.parametrize("target", SENT)
def test_formulas_arrive_intact(preview, target):
    sent = " ".join(SENT[target](preview(MATHS).post).split())
    assert [each for each in (PRICES, *INLINE, *BLOCKS) if " ".join(each.split()) not in sent] == []


def test_each_generator_gets_formulas_in_its_own_form(preview):
    post = preview(r"So $P(a|b) = \frac{{1}}{2}$.").post
    assert r"{% katex inline %}P(a|b) = \frac{ {1}}{2}{% endkatex %}" in SENT["devto"](post)
    assert r'$$P(a\vert b) = \frac{{ "{{" }}1}}{2}$$' in SENT["jekyll"](post)


@pytest.mark.parametrize("tex", ["<script>x</script>", r"\text{<img src=x onerror=y>}"])
def test_a_formula_holds_no_tag(preview, tex):
    post = preview(f"So ${tex}$.\n\n$$\n{tex}\n$$\n").post
    assert not any(tag in page(post) + portable(post) for tag in ("<script", "<img"))


def test_a_formula_that_cannot_be_read_is_named_and_shown_as_typed(preview):
    post = preview(r"Let $\newcommand{\R}{\mathbb{R}} x$ be in $\R$, or $\nosuch{x}$.").post
    assert undrawn(post.body) == [r"$\nosuch{x}$"]
    assert r"<code>$\nosuch{x}$</code>" in page(post)


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("It ==*really* matters==. ^a1b2c3", "<p>It <mark><em>really</em> matters</mark>.</p>"),
        ("It ^^matters^^.\n\n^block", "<p>It <mark>matters</mark>.</p>"),
        ("If a==b and c==d, or `==x== ^y`", "If a==b and c==d, or <code>==x== ^y</code>"),
        ("CO<sub>2</sub>, <kbd>Esc</kbd>, <sup>open", "CO<sub>2</sub>, <kbd>Esc</kbd>, &lt;sup"),
        ("Knots.^[See `bowline`.] Ropes.", '<li id="fn:1"><p>See <code>bowline</code>.'),
        ("Knots.^[See [[Reef|this]].]", '<li id="fn:1"><p>See this.'),
        ("Hi.\n\n## \x1b[1;31mFailed\x1b[0m", '<h2 id="failed">Failed</h2>'),
        ("- One\n  id:: 6571a3c1-0000-4000-8000-0123456789ab\n  collapsed:: true", "<li>One</li>"),
        ("Hi.\n\n## Knots\n\t- Reef %%no%%\n\t\t- Tie", "<li>Reef<ul><li>Tie</li>"),
        ("- See:\n\t- ![](lost.png)\n\t  It was there.\n- Or:\n\t- ![](lost.png)", "<li>Or:</li>"),
        ('type:: [[Knot]]\n\n- [:p "Reef"]', "<ul><li>Reef</li>"),
        ("- #+BEGIN_SRC text\n  ^^a^^\n  #+END_SRC", '<code class="language-text">^^a^^'),
        ("- #+BEGIN_TIP\n  Coil it.\n  #+END_TIP", '<aside class="callout tip">'),
    ],
)
def test_an_applications_marks_are_rendered_or_removed(preview, typed, html):
    assert html in page(preview(typed).post)


def test_a_note_with_sections_is_headed_by_its_name(preview):
    assert preview("Hi.\n\n## Knots\n\nTie.").post.headline
    assert not preview("Hi.").post.headline
    assert preview("title:: Knots\n\n- Tie.").post.title == "Knots"


def test_other_sites_get_marks_that_they_know(preview):
    post = preview("> [!warning]- Wet\n> It ==slips `here`==.").post
    assert portable(post) == "> **Warning: Wet**\n>\n> It <mark>slips `here`</mark>.\n"


def test_what_cannot_be_shown_is_said_before_anything_leaves(vault):
    text = "# Knots\n\nSee `= this.rope`.\n\n```mermaid\ngraph LR\n```\n\n```dataview\nLIST\n```\n"
    article = vault.save("knots.md", text + "\n$\\nosuch$ <iframe></iframe>\n")
    rehearsed = vault.brain("publish", article, "--dry-run", "--no-model").out
    for word in (
        "Dataview query",
        "Dataview value",
        "Mermaid diagram",
        "cannot be read",
        "<iframe>",
    ):
        assert word in rehearsed
    assert not (vault.workspace / "site").exists()
    vault.publish(article)
    assert vault.holding("site", "graph lr")
    assert not vault.holding("site", "dataview") + vault.holding("site", "this.rope")


@pytest.mark.parametrize(
    "unseen",
    [
        "[//]: # (hush)\n[//]: # (hush again)",
        '[comment]: <> "hush"',
        "%%See [this][old].%%\n\n[old]: https://example.org/hush",
        "<!-- Cut.[^a] -->\n\n[^a]: Hush.[^b]\n\n    More hush.\n\n[^b]: Hush [so].\n\n[so]: /hush",
    ],
)
def test_a_definition_that_nothing_uses_stays_behind(preview, unseen):
    kept = [
        "A [Reef  knot] holds.[^1]",
        "[Jo]: it does, too.",
        "```\n[//]: # (code)\n```",
        "[reef knot]: https://example.org/reef",
        "[^1]: Mostly.[^2]",
        "[^2]: See [this][b].",
        "[b]: https://example.org/b",
    ]
    body = preview("\n\n".join([kept[0], unseen, *kept[1:]])).post.body
    assert body == "\n\n".join(kept) + "\n"


def test_the_bars_of_a_formula_split_no_table_cell():
    rows = ["| $|x|$ | b |", "|---|---|", "| $P(A|B)$ | $|y|$ |", "|5$|6$|", "| $5 | $6 |"]
    table = "\n".join(rows)
    for text in table, "\n".join(f"> {row}" for row in rows):
        cells = re.findall(r"<t[hd]>(.*?)</t[hd]>", re.sub("</?code>", "", Html().render(text)))
        assert cells == ["$|x|$", "b", "$P(A|B)$", "$|y|$", "5$", "6$", "$5", "$6"]
    assert table in Html().render(f"```\n{table}\n```")


def test_a_page_has_one_h1_and_an_embed_stands_under_its_section(vault):
    vault.save("crabs.md", "Crabs\n=====\n\nThey hide.\n\n## Claws\n\n```\n# code\n```\n")
    texts = {
        "1 Shore, 2 Life, 3 Crabs, 4 Claws, 2 End": "# Shore\n\n## Life\n\n![[crabs]]\n\n## End",
        "1 Shore, 2 Crabs, 3 Claws": "# Shore\n\n![[crabs]]",
        "1 Shore, 2 One, 3 Part": "---\ntitle: Shore\n---\n# One\n\nText.\n\n## Part",
    }
    for number, (outline, text) in enumerate(texts.items()):
        done = vault.publish(vault.save(f"shore{number}.md", text))
        html = Path(done.json["location"]).read_text()
        assert ", ".join(map(" ".join, re.findall(r"<h(\d)[^>]*>(\w+)", html))) == outline
