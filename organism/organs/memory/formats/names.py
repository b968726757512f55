"""The name that a person knows a note by, from the name of its file."""

import re
from pathlib import PurePath

SUFFIX = re.compile(r"\.(?:md|markdown|mdx|txt|x?html?|pdf|docx|org|ipynb|epub)$", re.IGNORECASE)
_NOTION_ID = re.compile(r"(?<=\S) +[0-9a-f]{32}$")
_ROAM_STAMP = re.compile(r"\d{14}-(?=.)")


def display_name(file: str | PurePath) -> str:
    """The name without its folder, its suffix, Notion's id or org-roam's timestamp."""
    name = str(file).rpartition("/")[2] if isinstance(file, str) else file.name
    stem = _NOTION_ID.sub("", SUFFIX.sub("", name)) or name
    if name.lower().endswith(".org") and (stamp := _ROAM_STAMP.match(stem)):
        return stem[stamp.end() :].replace("_", " ")
    return stem


def is_from_notion(path: PurePath) -> bool:
    return bool(_NOTION_ID.search(path.stem))
