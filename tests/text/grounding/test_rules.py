import pytest

from organism.packs.writing.grounding.claims import single
from organism.packs.writing.grounding.document import Sources, compared, judge, sought
from organism.packs.writing.grounding.evidence import Evidence
from organism.packs.writing.text.citations import (
    KeptSource,
    reference,
    source_id,
    without_own_marks,
)
from organism.packs.writing.text.research import Finding, write_research

PORTS = "| Port | Range (m) |\n|---|---|\n| Brest | 7 |\n| Fundy | 16 |"
MOON = "The Moon raises two bulges of water. Spring tides are 20% higher than average."
NEAPS = "Neap currents are weak near [the coast](https://example.org/neaps)."

PANIC = (
    "The runtime will call `panic!` if you attempt an out-of-bounds memory access: "
    "memory that doesn’t belong to the structure is a security problem."
)


@pytest.mark.parametrize(
    ("claim", "evidence", "verdict"),
    [
        ("The bay has 1000 boats.", "The bay holds 1,000 boats.", "supported"),
        ("Sales grew five percent.", "Sales grew 5% in all.", "supported"),
        ("The town has 1.5 million people.", "The town has 1,500,000 people.", "supported"),
        ('She called it "a slow wave".', "She called it “a slow wave” once.", "supported"),
        ("In 2019 the harbour flooded.", "# Report 2019\n\nThe harbour flooded.", "supported"),
        ("Set `port = 99` in the config.", "Set the port in the config.", "doubtful"),
        ("Set `port = 99` in the config.", "Set the port to 99 in the config.", "supported"),
        ("La marea sube 1.500 metros al año.", "La marea sube 1500 metros al año.", "supported"),
        ("The moon is the cause of tides.", "La luna es la causa de las mareas.", "supported"),
        ("The bay has 100 boats.", "The bay has 1,000 boats.", "unsupported"),
        ("The town has 2 billion people.", "The town has 2 million people.", "unsupported"),
        ("The bay has six boats.", "The bay has five boats.", "unsupported"),
        ("The water was at -4 degrees.", "The water was at 4 degrees.", "unsupported"),
        ("潮差为12米。", "潮差为16米。", "unsupported"),
        ("She called it “a fast wave”.", "She called it “a slow wave”.", "unsupported"),
        ("The bay has about 1,000 boats.", "The bay has 1,024 boats.", "doubtful"),
        ("Ann has 3 boats and Bo has 5 cars.", "Ann has 5 boats and Bo has 3 cars.", "doubtful"),
        ("Tides were explained by Kepler.", "Tides were explained by Newton.", "doubtful"),
        ("In Rust, it is undefined.", "In C, it is undefined. Rust panics.", "doubtful"),
        ("The default type is i64.", "The default type is i32. There is also i64.", "doubtful"),
        ("Kepler explained the tides.", "Newton explained the tides.", "doubtful"),
        ("Lakes have large tides.", "Lakes don't have large tides.", "doubtful"),
        ("Lakes have large tides.", "No lakes have large tides.", "doubtful"),
        ("La marea no sube por la luna.", "La marea sube por la luna.", "doubtful"),
        ("月亮不引起潮汐现象。", "月亮引起潮汐现象。", "doubtful"),
        ("Spring tides are 20% lower than average.", MOON, "doubtful"),
        ("Whales migrate along warm coasts.", MOON, "doubtful"),
        ("The range at Brest is 16 m.", PORTS, "doubtful"),
        ("The range at Brest is 7 m, and at Fundy 16 m.", PORTS, "supported"),
    ],
)
def test_a_claim_against_its_evidence(claim, evidence, verdict):
    assert compared(single(claim), Evidence(evidence)).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "evidence", "reasons"),
    [
        (
            "It's worth noting that the runtime will not panic on an out-of-bounds memory access.",
            PANIC,
            ("It denies what the source affirms.",),
        ),
        ("It's worth noting that the runtime panics on an out-of-bounds memory access.", PANIC, ()),
        (
            "As a rule, small lakes do freeze in winter.",
            "Small lakes don't freeze in winter, but the sea is never warm.",
            ("It affirms what the source denies.",),
        ),
        (
            "As a rule, harbours do not freeze in winter.",
            "In winter, harbours rarely silt up, flood or freeze, because ships stir them.",
            (),
        ),
    ],
)
def test_a_negation_counts_only_in_its_own_clause(claim, evidence, reasons):
    assert compared(single(claim), Evidence(evidence)).reasons == reasons


def judged(body, first=MOON, second=NEAPS, topic=""):
    kept = [
        KeptSource(id=source_id("n", text), kind="note", title=title, origin="n", text=text)
        for title, text in (("Moon", first), ("Neaps", second))
    ]
    research = write_research(topic, [Finding(n, "", k, k.text) for n, k in enumerate(kept, 1)])
    notes = "\n".join(f"[^{n}]: {reference(k, None)}" for n, k in enumerate(kept, 1))
    return judge(
        f"---\ntask: t\n---\n{body}\n\n{notes}", Sources({k.id: k for k in kept}, research)
    )


@pytest.mark.parametrize(
    ("body", "verdicts"),
    [
        ("The Moon raises two bulges. Spring tides are 20% higher.[^1]", ["supported"] * 2),
        ("I sailed 40 miles in 2019. The Moon raises two bulges.[^1]", ["uncited", "supported"]),
        ("The Moon raises three bulges. Spring tides are higher.[^1]", ["doubtful", "supported"]),
        ("The Moon raises two bulges.[^7]", ["unsupported"]),
        ("See [this](https://example.org/other).", ["unsupported"]),
        ("Neap currents are [weak](https://example.org/neaps/).[^2]", ["supported"]),
        ("The Moon raises [two bulges](https://example.org/neaps).[^1]", ["unsupported"]),
        ("I sailed 40 miles in 2019.[^own]", []),
        ("# 1. Tides\n\n### Why 2 of them matter\n\nWhy do 2 tides come each day?", []),
        ("Let's look at how the water moves next.\n\n#tides #ocean #moon", []),
        (":::note Three facts about spring tides\n:::\n\n![A bay](image: 3 boats. At dawn)", []),
        ("```\nx = 12 [^7] https://example.org/x\n```", []),
        ("Written from my notes with organism-brain.", []),
    ],
)
def test_what_each_sentence_of_an_article_needs(body, verdicts):
    assert [each.verdict for each in judged(body)] == verdicts


def test_a_title_may_take_its_number_from_the_name_of_a_note():
    kept = KeptSource(id="0123456789", kind="note", title="Moon", origin="11 Moon.md", text=MOON)
    sources = Sources({kept.id: kept}, write_research("", [Finding(1, "", kept, MOON)]))
    assert [len(judge(title, sources)) for title in ("# 11 Moon", "# 12 Moon")] == [0, 1]


def test_a_fact_cited_to_its_neighbour_names_the_right_source_and_its_line():
    [found] = judged("\nThe Moon raises bulges of water.[^2]")
    assert (found.verdict, found.claim.line) == ("doubtful", 5)
    assert "[^1], Moon" in found.reasons[-1]


def test_a_number_from_the_wrong_row_names_both_rows_under_their_header():
    [found] = judged("The range at Brest is 16 m.[^1]", PORTS)
    assert found.verdict == "doubtful"
    assert "Fundy" in found.reasons[0]
    assert "Brest" in found.reasons[0]
    assert "Range (m)" in found.support.spans[0]


@pytest.mark.parametrize(
    ("topic", "second", "reasons"),
    [
        ("errors", NEAPS, ("The source does not mention Rust.",)),
        ("errors in rust", NEAPS, ()),
        ("errors", "Rust’s errors are values.", ()),
    ],
)
def test_a_name_may_come_from_the_topic_or_another_source(topic, second, reasons):
    body = "An out-of-bounds memory access in Rust is a security problem.[^1]"
    [found] = judged(body, PANIC, second, topic)
    assert found.reasons == reasons


def test_a_name_from_another_source_may_not_take_the_place_of_the_cited_one():
    sources = ("The tides were explained by Newton.", "Kepler studied Mars.")
    [found] = judged("The tides were explained by Kepler.[^1]", *sources)
    assert found.reasons == ("The source does not mention Kepler.",)


def test_a_denial_is_not_excused_by_a_source_that_only_shares_its_words():
    sources = (
        "Boats leave the harbour in a storm.",
        "The harbour is not deep. Boats are not big. Gulls leave before a storm.",
    )
    [found] = judged("Boats do not leave the harbour in a storm.[^1]", *sources)
    assert found.reasons == ("It denies what the source affirms.",)


def test_a_denial_that_another_source_makes_word_for_word_names_that_source():
    denial = "Boats do not leave the harbour in a storm."
    [found] = judged(f"{denial}[^1]", "Boats leave the harbour in a storm.", denial)
    assert found.reasons[-1].startswith("Another source says it: [^2]")


def test_own_marks_are_removed_outside_code():
    text = "Mine.[^own] Also mine [^OWN]. `[^own]` Cited.[^1]\n\n[^own]: me"
    assert without_own_marks(text) == "Mine. Also mine. `[^own]` Cited.[^1]\n"


def test_a_loose_match_in_one_note_does_not_hide_a_contradiction_in_another():
    notes = {
        "loose": Evidence("Boats leave the harbour. A storm is not rare."),
        "exact": Evidence("Boats leave the harbour in a storm."),
    }
    claim = single("Boats do not leave the harbour in a storm.")
    found = sought(claim, notes.items(), "")
    assert (found.verdict, found.sources) == ("doubtful", ("exact",))


@pytest.mark.parametrize(
    ("claim", "reverses"),
    [
        ("Deref coercions make this code easier to read.", False),
        ("Leave out deref coercions, and this code is harder to read.", False),
        ("This code with deref coercions is harder to read.", True),
        ("Deref coercions make this code harder to read.", True),
        ("This code without deref coercions is easier to read.", True),
        ("If you omit deref coercions, this code is easier to read.", True),
    ],
)
def test_without_in_a_noun_phrase_is_a_condition(claim, reverses):
    source = Evidence("This code without deref coercions is harder to read.")
    assert compared(single(claim), source).support.reverses is reverses


@pytest.mark.parametrize(
    ("sentence", "verdicts"),
    [
        ("Pass the plain reference first.", []),
        ("Pick the northern channel for safety.", ["uncited"]),
        ("Follow the Bristol channel markers.", ["uncited"]),
        ("Keep a 3 metre margin.", ["uncited"]),
        ("Test results vary widely.", ["uncited"]),
        ("Pass the plain reference first.[^1]", ["doubtful"]),
    ],
)
def test_plain_advice_needs_no_citation_unless_it_claims_something(sentence, verdicts):
    assert [each.verdict for each in judged(sentence)] == verdicts
