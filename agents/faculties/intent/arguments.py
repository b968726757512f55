"""A use's arguments from a sentence, and the thing that one of them stands for."""

from typing import Any

from organism import Argument, FacultyContext

from . import argument_rules, mentions
from .contract import Referent
from .referents import REPO, Mention, Referents
from .uses import Slot, Use, claimed, slots, takes_words


def read(
    ctx: FacultyContext, use: Use, text: str, things: Referents
) -> tuple[dict[str, Any], Referent | None]:
    text = " ".join(text.split())
    every = ctx.verbs.arguments(use.verb)
    arguments = {each.name: each for each in every if not argument_rules.is_consent(each.name)}
    open_ = [*slots(ctx, use)]
    slot, mention = _mentioned(ctx, use, open_, things)
    rest = text.replace(mention.words, "it") if mention and mention.words else text
    if use.flags:
        values = argument_rules.for_a_use(ctx, use, arguments, rest)
    else:
        others = claimed(ctx, use.verb)
        plain = {name: a for name, a in arguments.items() if not (name in others and _is_own(a))}
        values = argument_rules.plainly(ctx, use.verb, plain, text, rest)
    for each in open_:
        if things.checkout and each.kind == things.kind_called(REPO):
            values[each.argument.name] = things.checkout
        if path := values.get(each.argument.name):
            return values, _by_path(each, path, things)
    if not slot:
        return values, None
    if mention and mention.name:
        values[slot.argument.name] = mention.name
    return values, _referent(slot, mention or things.unsaid(slot.kind), things)


def referent_in(
    ctx: FacultyContext, verb: str, args: list[str], things: Referents
) -> Referent | None:
    """For arguments that the model gave."""
    values = ctx.verbs.values(verb, args)
    use = Use(verb, " ".join(f"--{name}" for name in values))
    open_ = [*slots(ctx, use)]
    if not (given := next((each for each in open_ if values.get(each.argument.name)), None)):
        slot, mention = _mentioned(ctx, use, open_, things)
        return _referent(slot, mention or things.unsaid(slot.kind), things) if slot else None
    name, is_file = values[given.argument.name], given.argument.kind == "path"
    if is_file and mentions.paths(name, loosely=True):
        return _by_path(given, name, things)
    found = things.of(given.kind)
    if not (found and found.words and (name in found.words or found.words in name)):
        found = things.named(given.kind, name)
    # A text field may take more than its kind of thing, as `build` takes `site`.
    return _referent(given, found, things) if found.fits or is_file else None


def _mentioned(
    ctx: FacultyContext, use: Use, open_: list[Slot], things: Referents
) -> tuple[Slot | None, Mention | None]:
    """The slot that the sentence has a thing for, or else one that needs a thing."""
    found = [(slot, mention) for slot in open_ if (mention := things.of(slot.kind))]
    if not use.flags and any(map(takes_words, ctx.verbs.arguments(use.verb))):
        found = [(slot, each) for slot, each in found if each.words and each.certain]
    elif not found:
        found = [(slot, mention) for slot in open_ if (mention := things.hinted(slot.kind))]
    if found:
        return max(found, key=lambda each: each[1].strength)
    needy = next((slot for slot in open_ if slot.needed), None)
    return needy, things.loosely(needy.kind, argument_rules.orders(ctx, use)) if needy else None


def _is_own(argument: Argument) -> bool:
    """Whether it would make the request another use's. A folder only says where."""
    return bool(argument.refers) or (argument.kind == "path" and argument.name != "folder")


def _by_path(slot: Slot, path: str, things: Referents) -> Referent:
    """A file's bare name may be that of a saved one, which is taken if no such file is here."""
    fits = [
        t for t in things.among(slot.kind) if f"/{t.path.partition(':')[2]}".endswith(f"/{path}")
    ]
    return _referent(slot, Mention(slot.kind, "", path, fits, certain=len(fits) == 1), things)


def _referent(slot: Slot, mention: Mention, things: Referents) -> Referent:
    others = [] if mention.fits else things.unsaid(slot.kind).fits
    for kind in things.akin(slot.kind) if mention.name and not mention.fits else ():
        if (found := things.named(kind, mention.name)).certain:
            wanted, is_a = (each.replace("-", " ") for each in (slot.kind, kind))
            title = found.fits[0].title or found.fits[0].name
            things.notices.append(f"“{title}” is among the {is_a}s, and not the {wanted}s.")
            others = []  # Which is meant is plain, so no other is offered.
            break
    return Referent(
        argument=slot.argument.name,
        kind=slot.kind,
        name=mention.name,
        fits=mention.fits,
        certain=mention.certain,
        others=others,
    )
