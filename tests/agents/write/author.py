"""A scripted model that plans and drafts from whatever its prompt holds, and reviews kindly."""

import json
import re

from organism.text.sentences import sentences


def prompt(body):
    """The request itself, which follows any examples and precedes any repair."""
    asked = [m["content"] for m in body["messages"] if m["role"] == "user"]
    texts = ["".join(block.get("text", "") for block in content) for content in asked]
    return next((text for text in reversed(texts) if "</guideline>" in text), texts[0])


def schema(body):
    return body.get("output_config", {}).get("format", {}).get("schema")


def stage(body):
    if body.get("tools"):
        return "research"
    if shape := schema(body):
        names = {"outline": "guideline", "quotes": "synthesis"}
        return next((names[key] for key in names if key in shape["properties"]), "review")
    return "revision" if "</draft>" in prompt(body) else "draft"


def answer(body):
    return {
        "guideline": guideline,
        "research": lambda _: "I have no use for these tools.",
        "synthesis": lambda _: '{"quotes": []}',
        "draft": draft,
        "revision": earlier,
        "review": lambda _: json.dumps(dict.fromkeys(schema(body)["properties"], ())),
    }[stage(body)](body)


def approval(asked):
    """A review that finds no fault of style, or that every sentence follows from its source."""
    numbers = re.findall(r'<sentence number="(\d+)"', asked)
    rulings = [{"sentence": int(n), "entailed": True, "reason": ""} for n in numbers]
    return {"rulings": rulings} if rulings else {"issues": []}


def guideline(body):
    plan = dict.fromkeys(("audience", "purpose", "stakes", "tone"), "plain")
    outline = ["Spring tides", "Neap tides"]
    return json.dumps(plan | {"title": "Two Kinds of Tide", "words": 300, "outline": outline})


def sources(body):
    return re.findall(r'<source number="(\d+)">.*?\n\n(.*?)</source>', prompt(body), re.DOTALL)


def draft(body):
    title = re.search(r"<guideline>\s*# (.*)", prompt(body))[1]
    claims = [f"{sentences(quote)[0].markdown}[^{number}]" for number, quote in sources(body)]
    return "\n\n".join([f"# {title}", *claims])


def earlier(body):
    return re.search(r"(?s)<draft>\n(.*)\n</draft>", prompt(body))[1]
