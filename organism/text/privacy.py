"""The one reading of a note's `private:` mark, for the index and for the gate."""

from typing import Any

from organism.text import frontmatter


class Private(ValueError):
    """The note is marked private, or may be. The message says which."""


def open_fields(text: str) -> dict[str, Any]:
    """The front matter of a note that is not private, with names in lower case."""
    text = text.replace("\xa0", " ")  # YAML does not take a no-break space for a space.
    try:
        fields = {key.strip().lower(): value for key, value in frontmatter.parse(text)[0].items()}
    except ValueError as error:
        # It may have been trying to keep the note in, so err on that side.
        if (found := frontmatter.locate(text)) and "private" in found[1].lower():
            raise Private(f"It may be marked private, but {error}.") from error
        fields = {"public": False}
    # Only a plain no lets it in: “true” in curly quotes, or "sí", is meant to keep it out.
    if str(fields.get("private") or "").strip().lower() not in ("", "false", "no", "off", "0"):
        raise Private("It is marked private.")
    return fields
