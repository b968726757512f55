"""English phrases that mark machine-made filler, as patterns for one sentence in `plain_marks`.

Where a phrase has a contraction, its pattern takes the long form too.
"""

_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼ′´＇", "'") | dict.fromkeys("\u2010\u2011", "-") | {"\xa0": " "}
)
_IS = "(?:'s| is)"


def plain_marks(text: str) -> str:
    """Every kind of apostrophe and hyphen as a keyboard types it. No character moves."""
    return text.translate(_MARKS)


CHATTER = (
    r"as an ai(?: language)? (?:model|assistant)|as of my (?:last|knowledge) (?:update|cutoff)"
    rf"|^(?:(?:sure|certainly|of course)[,!] )?here{_IS} (?:the|an?|your) "
    r"(?:revised|rewritten|requested|updated) (?:article|post|draft)"
    r"|^(?:certainly|great question)!|let me know if you(?:'d| would) like me to"
    r"|\[(?:insert|your) [^\]]{1,40}\]"
)

STOCK = {
    r"in today's (?:[\w-]+,? ){0,2}(?:world|age|landscape|era|environment)"
    r"|in (?:the|this) (?:digital|modern) (?:age|era)|in an? (?:world|era) where"
    r"|ever-(?:evolving|changing) (?:\w+ )?(?:world|landscape|field|realm)"
    r"|in the (?:realm|fast-paced world) of|now more than ever": (
        "This sets a scene that fits any subject. Start with the fact."
    ),
    r"delv(?:e[sd]?|ing) (?:deep(?:er)? )?into|buckle up|without further ado|look no further"
    r"|embark(?:s|ed|ing)? on (?:a|an|this|your) (?:\w+ )?journey|let that sink in"
    rf"|here{_IS} the (?:kicker|thing(?! (?:that|which|to|you|we|I)\b))"
    rf"|it{_IS} (?:also )?(?:worth (?:noting|mentioning|pointing out)"
    r"|(?:important|crucial|essential) to (?:note|mention))"
    r"|it should be noted": "This announces the point. Make it instead.",
    r"(?:a|as) testament to|(?:rich|vibrant|intricate) tapestry|game[- ]chang(?:er|ing)s?"
    r"|plays? an? (?:crucial|pivotal|vital) role|paradigm shift|treasure trove"
    r"|(?:unlock|unleash|harness)(?:e?s|ing)? (?:the|its|their|your) (?:\w+ )?(?:power|potential)"
    r"|navigat(?:e|es|ing) the (?:complexities|intricacies|\w+ landscape)"
    r"|can(?:'| ?no)t be overstated"
    r"|to the next level|the possibilities are endless|revolutioni[sz](?:e[sd]?|ing) the way"
    r"|underscor(?:es?|ing) the (?:importance|need)": (
        "This praises the subject and tells nothing. Say what it does."
    ),
    # "Not just red, it's always red" sharpens a fact, and "also" adds one.
    r"(?:(?:is|are)(?:n't| not)|(?:it's|that's|they're) not) (?:just|merely|only) [^.;—]{1,60}"
    rf"[,;—] ?(?:it{_IS}|they(?:'re| are))(?! (?:also|always|never)\b)": (
        "This knocks down a claim that nobody made. State the second half."
    ),
    r"^in conclusion|only time will tell|the future (?:looks|is) bright"
    r"|whether you(?:'re| are) an? (?:seasoned|beginner)|(?:thrilled|humbled) to (?:announce|share)"
    r"|(?:share your thoughts|let me know) in the comments|^(?:agree|thoughts)\?": (
        "A stock way in or out. Give the reader something to use."
    ),
}

SUSPECT = (
    rf"it{_IS} (?:important|crucial|essential) to remember"
    r"|^(?:moreover|furthermore|additionally|ultimately|overall|notably|in summary|in essence),"
    r"|let(?:'s| us) (?:dive|explore|unpack)|deep dive|when it comes to|a (?:myriad|plethora) of"
    r"|seamless(?:ly)?|robust|leverag(?:e[sd]?|ing)|cutting-edge|crucial|pivotal|holistic"
    r"|transformative|groundbreaking|multifaceted|comprehensive|empower(?:s|ing)?|foster(?:s|ing)"
    r"|streamlin(?:es?|ing)|elevate|synerg(?:y|ies)|invaluable|effortless(?:ly)?|supercharge"
    r"|meticulous(?:ly)?|unparalleled|showcas(?:es?|ing)|vibrant|intricate|actionable insights"
)
