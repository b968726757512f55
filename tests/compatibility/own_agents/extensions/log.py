from pathlib import Path


def act(order):
    (Path(__file__).parents[1] / "study.log").write_text(order.text)
    return "Posted."
