"""What a format has in place of front matter, held to the same rule of privacy."""

import json
import re
from collections.abc import Mapping
from typing import Any

from organism.organs.memory.formats import source


def checked(stated: Mapping[str, Any]) -> dict[str, Any]:
    """The properties that have a value, named in lower case. Raises Unread if one says private."""
    fields = {
        name.strip().lower(): value for name, value in stated.items() if value not in (None, "", [])
    }
    if "private" in fields:
        source.fields_of(f"---\nprivate: {json.dumps(str(fields['private']))}\n---\n")
    return fields


def listed(text: str) -> list[str]:
    """The entries of a property such as `tides, sea level`."""
    return [entry.strip() for entry in re.split("[,;]", text) if entry.strip()]
