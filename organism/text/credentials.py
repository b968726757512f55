"""Recognise credentials, and tell them from the placeholders that technical writing is full of."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_ISSUED = {
    "an Anthropic key": r"sk-ant-[a-z]+\d*-[\w-]{20,}",
    "an OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{40,})",
    "a Google key": r"AIza[\w-]{35,}|GOCSPX-[\w-]{28,}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Slack token": r"xox[abprs]-\d{6,}-[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{20,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
}
# Not inside a word or a run of base64, where any short prefix turns up by chance.
_CERTAIN = {
    kind: re.compile(rf"(?:(?<![A-Za-z0-9+])|(?<=\\n))(?:{pattern})", re.ASCII)
    for kind, pattern in _ISSUED.items()
}
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:[\s>]|\\[nr]|[\w-]{1,20}: .{0,80}){0,40}+"
    r"([A-Za-z0-9+/=]{40,}+(?:(?:[\s>]|\\[nr]){1,20}+[A-Za-z0-9+/=]{16,}+)*+)"
)
_LIKELY = {
    "a signed token": re.compile(r"(?<![\w-])(eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,})"),
    "a bearer token": re.compile(r"\bBearer +([\w.~+/-]{24,}=*)"),
    "a password in an address": re.compile(r"://[^\s:/@]{0,80}:([^\s/@${}<>]{8,200})@"),
    "a secret": re.compile(
        r"(?i:(?:api|access|secret)[_-]?key|secret|token|password)[\"']? ?[:=] ?[\"']?"
        r"([\w+/-]{20,200}+=*)(?![.(\w])"
    ),
}
_STAND_INS = ("example", "your", "xxxx", "placeholder", "redacted", "changeme", "replace", "dummy")
_PLACEHOLDER = re.compile(
    "|".join([*_STAND_INS, *map(str.upper, _STAND_INS), r"(.)\1{11}", "eyJzdWIiOiIxMjM0NTY3ODkw"])
)
_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|_PAT)\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Credential:
    kind: str
    start: int
    end: int
    certain: bool
    """It has a provider's own form, or is known to be in use. Others only look like secrets."""


def secret_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Those that hold credentials. A short word, such as a local server's dummy key, is none."""
    return {
        name: value
        for name, padded in environment.items()
        if _SECRET_NAME.search(name) and not (value := padded.strip()).startswith(("/", "~"))
        if len(value) >= (12 if value.isalpha() else 8)
    }


def credentials(text: str, known: Mapping[str, str]) -> list[Credential]:
    """In order, with no two overlapping. `known` holds secrets in use, by their names."""
    found: list[Credential] = []
    for each in sorted(_candidates(text, known), key=lambda c: (c.start, not c.certain, -c.end)):
        if found and each.start < found[-1].end:
            earlier = found.pop()
            surer = each if each.certain and not earlier.certain else earlier
            each = Credential(surer.kind, earlier.start, max(earlier.end, each.end), surer.certain)
        found.append(each)
    return found


def redact(text: str, known: Mapping[str, str]) -> str:
    pieces, at = [], 0
    for each in credentials(text, known):
        pieces += [text[at : each.start], "[hidden]"]
        at = each.end
    return "".join([*pieces, text[at:]])


def _candidates(text: str, known: Mapping[str, str]) -> Iterator[Credential]:
    for name, value in known.items():
        for found in re.finditer(re.escape(value), text):
            yield Credential(f"the value of {name}", *found.span(), certain=True)
    for kind, pattern in _CERTAIN.items():
        for found in pattern.finditer(text):
            if not _PLACEHOLDER.search(found[0]):
                yield Credential(kind, *found.span(), certain=True)
    for found in _PRIVATE_KEY.finditer(text):
        if len(set(found[1])) > 10:
            yield Credential("a private key", *found.span(1), certain=True)
    for kind, pattern in _LIKELY.items():
        for found in pattern.finditer(text):
            if _looks_random(found[1]) and not _PLACEHOLDER.search(found[1]):
                yield Credential(kind, *found.span(1), certain=False)


def _looks_random(value: str) -> bool:
    """Digits among the letters, and not only after a word, as in `password123`."""
    return len(re.findall(r"\d[A-Za-z]", value)) >= 2
