"""Where TeX formulas are in Markdown, so that no other mark is looked for inside one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

# Pandoc's rule tells a formula from two prices: no space inside either `$`, and no digit after.
# `\(` and `\[` are also escaped brackets, so they count only around something that looks like TeX.
FORMULA = re.compile(
    r"\$\$(?:\\.|[^$\\]){1,4000}+\$\$"
    r"|\$(?![\s$])(?:\\.|[^$\\`]){1,1000}+(?<!\s)\$(?!\d)"
    r"|\\\((?=[^\n]{0,200}?(?:[\^_=]|\\[a-zA-Z]))(?:\\[^)]|[^\\]){1,1000}+\\\)"
    r"|\\\[(?=[^\]]{0,200}?\\[a-zA-Z]{2})(?:\\[^\]]|[^\\]){1,4000}+\\\]",
    re.DOTALL,
)
CLOSERS = {"$$": "$$", "\\[": "\\]"}
_MOST_LINES = 200
_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[ \t>|:]*+-[ \t|:-]*+")
_OPENS = re.compile(r"\$|\\.|\]\([^\s()]*\)|https?://\S+")
"""What may open a formula, and what hides a `$`: an escape, or an address."""
_ANOTHER_BLOCK = re.compile(r"\n[ \t>]*(?:\n|[-*+] |#|\||\d+[.)] )")


def formulas(masked: str) -> list[tuple[int, int]]:
    """Where each starts and ends, in a document whose code is masked."""
    spans, at = [], 0
    while found := _OPENS.search(masked, at):
        formula = FORMULA.match(masked, found.start())
        if formula and (is_displayed(formula[0]) or not _ANOTHER_BLOCK.search(formula[0])):
            spans.append(formula.span())
            at = formula.end()
        else:
            at = found.end()
    return spans


def blanked(masked: str) -> str:
    """The same document, with spaces in place of its formulas too."""
    parts, at = [], 0
    for start, end in formulas(masked):
        parts += [masked[at:start], re.sub(r"[^\n]", " ", masked[start:end])]
        at = end
    return "".join([*parts, masked[at:]])


def is_displayed(formula: str) -> bool:
    return formula[:2] in CLOSERS


def tex(formula: str) -> str:
    """Without its delimiters."""
    width = 2 if formula.startswith(("$$", "\\")) else 1
    return formula[width:-width].strip()


def read_maths(md: MarkdownIt) -> None:
    """Add the tokens `maths` and `maths_block`, whose content includes the delimiters."""
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    md.block.ruler.before("table", "maths_block", _block, interrupts)
    md.inline.ruler.before("escape", "maths", _inline)


def with_bars_escaped(text: str, masked: str) -> str:
    """So that `$|x|$` splits no cell of a table. `masked` is the text with its code blanked."""
    lines, columns = text.split("\n"), 0
    for number, line in enumerate(shown := masked.split("\n")):
        rows = [number]
        if not lines[number].strip(" \t>"):
            columns = 0
        elif not columns and number and "|" in line and _RULE.fullmatch(line):
            columns, rows = _cells(line), [number - 1]
        # Only in a row with cells to spare: in `|5$|6$|` the bar is a border.
        for row in (each for each in rows if columns and _cells(lines[each]) > columns):
            for start, end in reversed(formulas(shown[row])):
                was = lines[row]
                lines[row] = was[:start] + _BAR.sub(r"\\|", was[start:end]) + was[end:]
    return "\n".join(lines)


def _cells(row: str) -> int:
    return len(_BAR.split(row.strip(" \t>").removeprefix("|").removesuffix("|")))


def _inline(state: StateInline, silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("maths", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    opener = state.src[start : start + 2]
    if opener not in CLOSERS or state.is_code_block(first):
        return False
    for last in range(first, min(end, first + _MOST_LINES)):
        line = state.src[state.bMarks[last] + state.tShift[last] : state.eMarks[last]].rstrip()
        if last == first:
            line = line[2:]
            if line and opener != "$$":
                return False
        _, closer, after = line.partition(CLOSERS[opener])
        if closer:
            break
    if not closer or after:
        return False
    if not silent:
        token = state.push("maths_block", "", 0)
        token.content = state.getLines(first, last + 1, state.blkIndent, False).strip()
        token.map, state.line = [first, last + 1], last + 1
    return True
