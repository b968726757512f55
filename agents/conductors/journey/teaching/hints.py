"""Help toward an answer that stops short of giving it."""

from organism.packs.learning.cards import Question
from organism.text.counts import counted
from organism.text.inline import code_span
from organism.text.markdown import plain

from .marks import written

_NO_MORE = "That is all I can give. Say `I don't know` to see the answer, or `skip`."


def hint(question: Question, given: int) -> str:
    """The next one, after so many have been `given`."""
    if question.options:
        wrong = [option for option in question.options if option != question.answer]
        return f"It is not {wrong[given]}." if given < len(wrong) - 1 else _NO_MORE
    answer = " ".join(plain(question.answer).split())
    if not any(map(str.isalnum, answer)):
        return _NO_MORE if given else f"It is no word, but {counted(len(answer), 'sign')}."
    if given > 1:
        return _NO_MORE
    if len(said := answer.split()) > 4:
        return f"It begins: “{written(' '.join(said[: len(said) * (given + 1) // 4]))} …”"
    if len(answer) <= 2:
        return _NO_MORE if given else f"It has {counted(len(answer), 'character')}."
    shape = (_blanked(word, len(word) // 2 if given else 1) for word in said)
    return f"It looks like {code_span(' '.join(shape))}."


def _blanked(word: str, shown: int) -> str:
    return word[:shown] + "".join("·" if each.isalnum() else each for each in word[shown:])
