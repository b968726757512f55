"""Print a random sample of the questions that lessons ask without a model, to be read and judged.

The draw is from the first question of every part, in every subtopic of a folder of notes.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from organism.agents.conductors.journey.teaching import parts
from organism.agents.conductors.journey.teaching.questions import Examiner, marks
from organism.agents.conductors.journey.teaching.state import Stop

from organism import Question
from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace


def lessons(memory: MemoryOrgan) -> Iterator[list[Question]]:
    """The questions of each subtopic, which are none where it gives no lesson."""
    for topic in memory.topics():
        everything = memory.passages(topic.name)
        for subtopic in memory.subtopics(topic.name):
            passages, _ = parts.shortlist(memory.passages(topic.name, subtopic.name), {})
            plan, _ = parts.split(passages, Examiner(everything, passages).worth)
            stop = Stop(kind="part", topic=topic.name, subtopic=subtopic.name)
            asked: list[str] = []
            lesson = []
            for at, pieces in enumerate(plan):
                part = [piece.excerpt for piece in pieces]
                if question := Examiner(everything, [each.passage for each in part]).ask(
                    stop, part, asked, choice=at % 2 == 0
                ):
                    asked += marks(question)
                    lesson.append(question)
            yield lesson


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("notes", type=Path)
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--count", type=int, default=15)
    given = arguments.parse_args()
    with TemporaryDirectory() as home:
        memory = MemoryOrgan(Workspace(Path(home)), readonly=False)
        memory.ingest([given.notes.resolve()])
        taught = list(lessons(memory))
        memory.close()
    every = [question for lesson in taught for question in lesson]
    print(f"{sum(map(bool, taught))} of {len(taught)} subtopics give a lesson")
    print(f"{len(every)} questions: {dict(Counter(question.kind for question in every))}")
    for question in random.Random(given.seed).sample(every, min(given.count, len(every))):
        options = f" [{' / '.join(question.options)}]" if question.options else ""
        print(f"- {question.text}{options} => {question.answer} ({question.source})")


if __name__ == "__main__":
    main()
