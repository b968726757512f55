"""The English words that questions are made of, whatever their subject."""

from functools import cache

from organism.text.analysis import terms

_GENERAL = """
    use happen mean meant call work make made get got take give go goes put let need want know say
    said come look keep kept find found see show tell refer involve include contain consist allow
    help become seem try avoid prevent ensure achieve provide offer require satisfy correspond
    relate apply affect lead occur exist follow consider recommend suggest describe define explain
    handle hold deal end build built choose pick decide expect suppose matter differ compare
    distinguish fix solve improve reduce increase determine identify recognise recognize
    someone something anything people person thing way lot one two three four five
    usually typically actually really exactly generally commonly often roughly approximately mainly
    still also ever yet instead without another around away up out first versus vs between
    particular specific certain main key common typical usual general basic important major
    good best better bad badly worse worst poor right wrong ideal proper correct different
    possible able likely several various many much useful suitable
    term name word kind sort type category example instance purpose point goal aim role function
    idea concept definition difference reason cause effect result consequence benefit advantage
    disadvantage downside drawback catch problem issue risk limitation mistake step stage part
    component element feature property characteristic aspect factor condition requirement rule
    principle method technique approach strategy process tip advice alternative option situation
    case time amount number value form pattern framework according
"""
_ALIKE = """
    advantage pro pros benefit upside strength
    disadvantage con downside drawback weakness limitation problem issue caveat catch risk danger
    mistake error pitfall
    example eg instance
    kind type sort category variety
    step stage phase
    cost price fee charge pay paid expensive cheap
    due deadline
    cause reason why because
    shortcut hotkey keybinding key press
    create make add new
    delete remove erase
    change edit modify customize configure set
    start begin launch open
    stop end finish
    enable activate toggle
    disable deactivate toggle
    store save keep kept locate
    show display view see
    maximum max largest limit
    minimum min smallest least
    formula equation
    decide decision agree
    live based
    bad badly poor poorly
    stop prevent avoid
"""


@cache
def general() -> frozenset[str]:
    """Terms that name no subject, and that an answer seldom repeats."""
    return frozenset(terms(_GENERAL, "en"))


@cache
def alike(term: str) -> frozenset[str]:
    """What a note may have written where the question has this term."""
    groups = (terms(line, "en") for line in _ALIKE.split("\n"))
    return frozenset(other for group in groups if term in group for other in group)
