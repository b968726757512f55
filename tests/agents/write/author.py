"""A scripted model that plans and drafts from whatever its prompt holds."""

import json
import re

from organism.text.sentences import sentences


def prompt(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


def stage(body):
    return "draft" if "<research>" in json.dumps(body["messages"]) else "guideline"


def answer(body):
    return {"guideline": guideline, "draft": draft}[stage(body)](body)


def guideline(body):
    plan = dict.fromkeys(("audience", "purpose", "stakes", "tone"), "plain")
    outline = ["Spring tides", "Neap tides"]
    return json.dumps(plan | {"title": "Two Kinds of Tide", "words": 300, "outline": outline})


def draft(body):
    asked = prompt(body)
    title = re.search(r"<guideline>\s*# (.*)", asked)[1]
    sources = re.findall(r'<source number="(\d+)">.*?\n\n(.*?)</source>', asked, re.DOTALL)
    claims = [f"{sentences(quote)[0].markdown}[^{number}]" for number, quote in sources]
    return "\n\n".join([f"# {title}", *claims])
