"""A number with its noun."""


def counted(number: int, noun: str) -> str:
    """`1 note`, `1,200 notes`. For English nouns that take an s."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
