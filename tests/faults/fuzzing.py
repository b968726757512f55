"""Seeded text made of the marks that our parsers look for, and the parsers to give it to."""

from contextlib import suppress

from organism.agents.conductors.write import guideline

from organism.errors import InputError
from organism.packs.writing.grounding import claims, document, evidence, figures, support
from organism.text import (
    analysis,
    article,
    citations,
    credentials,
    decoding,
    frontmatter,
    headers,
    html,
    layout,
    links,
    markdown,
    mdx,
    note,
    requirements,
    research,
    sentences,
    slug,
)

_SOURCE = citations.KeptSource(
    id="0123456789", kind="note", title="T", origin="t.md", text="A tide."
)
MARKS = [
    *"#>*_`~[]()<{}|\\!:=-+%&\"'.,$^/@?;",
    *("\n", "\n\n", "\r", "\t", " ", "    ", "\xa0", "\u2028", "\x0c", "\x00", "\ufeff", "\u200b"),
    *("# ", "## ", "#\xa0", "> ", "- ", "1. ", "```", "~~~", "---\n", ":::", "**", "==", "|-|\n"),
    *("<!--", "-->", "%%", "{/*", "*/}", "{{#include ", "}}", "import ", "export const a = "),
    *("[^1]", "[^1]: ", "[^", "[[", "]]", "![", "](", "[a]: ", "[!note]", "<a ", "<img src=", "</"),
    *("&#x110000;", "&amp;", "http://", "https://a.example/", "http://[", "www.", "a@b.c", "sk-"),
    *("### [1] ", "src:0123456789", "Length: ", "Format: post", "## Outline\n", "## References\n"),
    *("a: ", "*a ", "&a ", "!!", "title: ", "2024-13-45", "1", "9" * 30, "1,000", "1.5", "1e999"),
    *("²", "½", "٣", "Ⅷ", "one ", "hundred ", "million ", " words", "under ", "call it ", "not "),
    *(
        "a",
        "A",
        "A tide.",
        "e.g. ",
        "Mr. ",
        "“",
        "”",
        "’",
        "…",
        "潮",
        "。",
        "İ",
        "ß",
        "\u0301",
        "🌊",
    ),
    *("~~", "$$", "\\(", "\\)", "^[", "- [ ] ", "TODO ", "a:: ", "((", "))", "{{", "<sup>", "#a"),
    *("#+BEGIN_QUOTE\n", "#+END_QUOTE\n", ":LOGBOOK:\n", ":END:\n", "Tags: ", "```ad-", "`= "),
    *("password = ", "Bearer ", "-----BEGIN ", "/home/"),
]


def soup(random, longest=40):
    """Drawn from a few marks at a time, so that they meet often."""
    marks = random.sample(MARKS, random.randint(2, 12))
    return "".join(random.choices(marks, k=random.randint(1, longest)))


def _refusing(kind, parse):
    def parser(text):
        with suppress(kind):
            parse(text)

    return parser


def _read_note(text):
    return [(node.markdown, node.navigation) for node in note.parse(text, "name").nodes]


PARSERS = {
    "note": _refusing(ValueError, _read_note),
    "blocks": markdown.blocks,
    "prose": markdown.prose,
    "escape": markdown.escape,
    "sentences": sentences.sentences,
    "terms": analysis.terms,
    "html": lambda text: mdx.to_mdx(html.to_html(text)),
    "links": lambda text: links.rewrite(text, lambda link: "x"),
    "footnotes": lambda text: (citations.footnotes(text), citations.relabel(text, {"1": "2"})),
    "body": lambda text: article.body_of(text, None, keep_footnotes=False),
    "post": lambda text: layout.post_length(layout.post_text(text)),
    "front matter": lambda text: frontmatter.split(f"---\n{text}\n---\n"),
    "headers": headers.read_headers,
    "guideline": _refusing(
        InputError, lambda text: guideline.read(text, guideline.Assignment("t", "article", "p", ""))
    ),
    "research": lambda text: research.read_research(text, {_SOURCE.id: _SOURCE}),
    "requirements": requirements.read_requirements,
    "credentials": lambda text: credentials.redact(text, {}),
    "figures": figures.figures,
    "claims": lambda text: document.judge(text, None),
    "support": lambda text: support.support(claims.single(text), evidence.Evidence(text[::2])),
    "slug": slug.slugify,
    "decode": _refusing(ValueError, lambda text: decoding.decode(text.encode()[1:])),
}
