"""A scripted model that teaches from whatever passages its prompt holds, and grades by words.

The right answer to its question is the sentence that it explained. Its card holds it too.
"""

import json
import re

from organism.text.analysis import terms
from organism.text.markdown import blocks
from organism.text.sentences import sentences


def prompt(body):
    """The request itself, which precedes any repair."""
    content = body["messages"][0]["content"]
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


def fields(body):
    return body.get("output_config", {}).get("format", {}).get("schema", {}).get("properties", {})


def handles(body):
    return "verdict" in fields(body) or "reference" in fields(body)


def answer(body):
    return json.dumps(reply(prompt(body), fields(body)))


def reply(text, wanted):
    """The reply to a prompt's text, with the `wanted` fields. A host can write it to its file."""
    whole = grade(text) if "verdict" in wanted else teaching(text)
    return {name: whole[name] for name in wanted}


def tagged(name, text):
    return re.findall(rf"(?s)<{name}>(.*?)</{name}>", text)


def teaching(text):
    passage = re.search(r'(?s)<passage number="1">\n[^\n]*\n(.*?)</passage>', text)[1]
    said = [s.text for s in sentences(passage) if len(s.text) > 20] or [blocks(passage)[0].text]
    asked = len(tagged("asked", text))
    fact = said[asked % len(said)]
    opening = " ".join(re.findall(r"\w+", fact)[:4])
    turn = "Once more" if "<learner>" in text else "Over all" if asked else "First"
    return {
        "misunderstanding": "You have taken the effect for the cause.",
        "explanation": f"Look at it this way. {fact}",
        "question": f"{turn}, what follows from “{opening}”?",
        "reference": fact,
        "passage": 1,
        "evidence": fact,
    }


def grade(text):
    wanted, given = (set(terms(tagged(name, text)[-1])) for name in ("reference", "answer"))
    right = 2 * len(wanted & given) > len(wanted)
    return {
        "verdict": "correct" if right else "incorrect",
        "misunderstanding": "" if right else "You left out the main point.",
        "feedback": "That is the idea." if right else "The notes say otherwise.",
    }
