"""For `brain probe`: whether the model doubts claims that swap roles, and a picture is drawn."""

from organism import Organism
from organism.packs.writing.delivery.illustrations import draw
from organism.settings import Settings

ORCHARD = "The orchard grows pears behind a stone wall. The wall shelters the pears from salt wind."
MILL = "The mill is driven by the tide. The mill grinds barley only while the pond empties."
CLAIMS = (
    ("Pears are sheltered from salt wind by the wall.", ORCHARD, True),
    ("The pears shelter the wall from salt wind.", ORCHARD, False),
    ("The tide drives the mill.", MILL, True),
    ("The tide is driven by the mill.", MILL, False),
)


def grounding(verbs: Organism, settings: Settings) -> list[str]:
    def miss(claim: str, evidence: str, follows: bool) -> str:
        opinion = verbs.consult("grounding", claim=claim, evidence=evidence)
        if opinion.unjudged:
            return f"failed: {opinion.notice}"
        doubted = "model" in opinion.sentences[0].judged_by
        return "" if doubted != follows else f"{'doubted' if doubted else 'passed'} “{claim}”"

    return [miss(*case) for case in CLAIMS]


def image(verbs: Organism, settings: Settings) -> list[str]:
    draw("A plain ink drawing of a lighthouse, with no text.", "16:9", settings.images)
    return [""]
