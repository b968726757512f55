"""The signs that a text's words leave out, though `&str` is not `str`, nor -18 18."""

import re

MINUS = r"(?<![\w-])-(?=[\w(\\])|\u2212"
_OPERATORS = re.compile(rf"[&<>=+|^~@≤≥≠]|!(?==)|(?<!\*)\*(?!.*\*)|{MINUS}")


def operators(text: str) -> set[str]:
    return {sign.replace("\u2212", "-") for sign in _OPERATORS.findall(text)}
