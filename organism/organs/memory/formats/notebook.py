"""A Jupyter notebook: its prose, its code, and what the code printed."""

import json
from collections.abc import Iterator
from typing import Any

from organism.organs.memory.formats import properties, source
from organism.organs.memory.formats.document import Document, Unread, check_length, fenced
from organism.text import frontmatter, hidden

MAX_OUTPUT_LINES = 50
MAX_OUTPUT_CHARACTERS = 4000

_PROPERTIES = ("title", "tags", "aliases", "date", "status", "private", "public")
# Tags by which Jupyter Book and nbconvert leave a cell out of what is published.
_REMOVED = {"remove-cell", "remove_cell", "private"}
_OLD_KINDS = (
    ("text", "text/plain"),
    ("png", "image/png"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
)


def read(data: bytes) -> Document:
    text = source.text_of(data)
    try:
        return _document(json.loads(text))
    except Unread:
        raise
    except Exception as error:  # JSON of another shape fails in many ways.
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Unread(
            f"It is damaged{line}, or not a notebook. Save it again in Jupyter."
        ) from error


def _document(notebook: Any) -> Document:
    about = notebook.get("metadata", {})
    fields = properties.checked({name: about.get(name) for name in _PROPERTIES})
    kernel = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get(
        "language"
    )
    blocks = []
    for number, cell in enumerate(_cells(notebook)):
        text = _text(cell.get("source", ""))
        check_length(len(text))
        if not number and cell["cell_type"] != "code" and (found := frontmatter.locate(text)):
            fields |= source.fields_of(text)
            text = text[found[2] :]
        if _REMOVED.intersection(cell.get("metadata", {}).get("tags", ())) or not text.strip():
            continue
        if cell["cell_type"] == "markdown":
            blocks.append(_prose(text))
        elif cell["cell_type"] == "code":
            blocks += [fenced(text, kernel or ""), *_outputs(cell)]
        elif cell["cell_type"] != "raw":
            raise Unread(f"Its cell {number + 1} is of no known type. Save it again in Jupyter.")
    return Document("\n\n".join(blocks), json.loads(json.dumps(fields, default=str)))


def _cells(notebook: Any) -> Iterator[Any]:
    """In today's format. Before version 4, cells lay in worksheets, and had other fields."""
    if "worksheets" not in notebook:
        yield from notebook["cells"]
        return
    for cell in (cell for sheet in notebook["worksheets"] for cell in sheet["cells"]):
        if cell["cell_type"] == "heading":
            title = " ".join(_text(cell.get("source", "")).splitlines())
            cell |= {"cell_type": "markdown", "source": f"{'#' * cell.get('level', 1)} {title}"}
        elif cell["cell_type"] == "html":
            cell["cell_type"] = "markdown"
        elif cell["cell_type"] == "code":
            outputs = [
                {"name": output.get("stream", "stdout"), "text": output.get("text", "")}
                if output["output_type"] == "stream"
                else {"data": {kind: output[old] for old, kind in _OLD_KINDS if old in output}}
                for output in cell.get("outputs", ())
            ]
            cell |= {"source": cell.get("input", ""), "outputs": outputs}
        yield cell


def _prose(text: str) -> str:
    """A fence left open ends with its cell, and must not swallow the next."""
    text = hidden.without_comments(text)
    return f"{text}\n```" if f"\n{text}".count("\n```") % 2 else text


def _outputs(cell: Any) -> Iterator[str]:
    """Results only: errors, warnings, pictures and the names of objects say nothing to quote."""
    for output in cell.get("outputs", ()):
        shown = output.get("data", {})
        if "text/markdown" in shown:
            yield _prose(_text(shown["text/markdown"]))
            continue
        printed = output.get("text", "") if output.get("name") == "stdout" else ""
        text = _text(printed or shown.get("text/plain", ""))
        pictured = any(kind.startswith(("image/", "application/")) for kind in shown)
        if text.strip() and not pictured and not (text.startswith(("<", "[<")) and shown):
            # Cut between lines, since half a figure is another figure.
            whole = f"{text}\n"[:MAX_OUTPUT_CHARACTERS].split("\n")[:-1][:MAX_OUTPUT_LINES]
            kept = "\n".join(whole)
            yield fenced(kept if kept == text else f"{kept}\n…", "output")


def _text(written: str | list[str]) -> str:
    return source.text_of("".join(written).encode(errors="replace")).strip("\n")
