"""Changed meaning and the author's voice, with the real entailment model."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from organism.kernel.entailment import local
from organism.packs.writing.grounding import traits
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.claims import single
from organism.packs.writing.grounding.evidence import Evidence
from tests.conftest import EXAMPLES

REWORDED = "Spring tides come when the Sun, the Earth and the Moon are more or less lined up.[^2]"
NOTES = {
    "kiln.md": "# Kiln\n\n- tried a slow cool on the test kiln → cracked pots went from 30 to 4\n"
    "- not in prod kiln yet\n- breakage 12% on mugs, 5% on bowls\n",
    "fire.md": "# Shed fire\n\nThe fuse may have been blown by the old heater. Can't prove it.\n\n"
    "We lost 85 pots. Repairs cost about $700.\n",
    "prices.md": "---\nstatus: outdated\n---\n# Prices\n\nThe price of a mug is 9 euros.\n",
    "todo.md": "# todo\n\n- [ ] move the glaze store to the cellar\n- [x] order clay\n",
}


@pytest.fixture
def against(meaning):
    checker = Checker(SimpleNamespace(entailment=meaning))
    return lambda claim, evidence: checker.against(claim, Evidence(evidence))


@pytest.fixture
def article(brain):
    flags = ("--notes", EXAMPLES / "tides", "--no-model", "--auto", "--json")
    file = Path(brain("write", "spring and neap tides", *flags).json["article"])

    def adding(markdown):
        file.write_text(file.read_text().replace("## References", f"{markdown}\n\n## References"))
        return file

    return adding


@pytest.fixture
def no_model_here(monkeypatch, tmp_path):
    monkeypatch.delenv("BRAIN_ENTAILMENT")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    fetched = []

    def refused(model, *_):
        fetched.append(model)
        raise local.BrainError("The network is down.", "Try again.")

    monkeypatch.setattr(local.model_files, "download_all", refused)
    return fetched


@pytest.mark.parametrize(
    ("evidence", "honest", "changed"),
    [
        ("Unused data is kept for 60 seconds.", "Unused data stays for {}.", "1 minute/60 minutes"),
        ("p95 is 840 ms w/o cache", "Without a cache, p95 is 840 {}.", "milliseconds/seconds"),
        ("Rent: £90/week.", "The rent is £90 a {}.", "week/month"),
        ("Reads go to the nearest replica.", "The {} replica gets the reads.", "closest/farthest"),
        ("Damp causes the rot in the sill.", "Damp {} the sill's rot.", "brings on/prevents"),
        ("We prefer polling in most cases.", "In most cases we {} polling.", "favour/avoid"),
        ("Ana trained Bo.", "{}.", "Bo was trained by Ana/Ana was trained by Bo"),
        ("The leak may come from the valve.", "The valve {} the leak.", "might explain/explains"),
        ("The shed has a new roof.", "The shed has a {}.", "fresh roof/fresh roof and a new door"),
        (
            "Streets with more trees have fewer burglaries. It is only a correlation.",
            "{}.",
            "Burglaries are rarer on leafy streets/Trees on a street keep burglars away",
        ),
        (
            "The ice is safe to walk on only if it is clear and thick.",
            "{} ice is safe to walk on.",
            "Thick, clear/The",
        ),
    ],
)
def test_a_changed_meaning_is_flagged_and_a_rewording_is_not(against, evidence, honest, changed):
    right, wrong = (against(honest.format(words), evidence) for words in changed.split("/"))
    assert (right.verdict, right.checked_by) == ("supported", ("rules", "nli"))
    assert wrong.verdict == "doubtful"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("A short TTL only shortens staleness.", "Short TTLs only shorten staleness."),
        ("The bins go out on Tuesday.", "bins go out Tues"),
        ("The image is 40 MB in size.", "The image is 40 megabytes in size."),
        ("Jitter does nothing for a single hot key.", "Jitter is useless for a single hot key."),
    ],
)
def test_another_form_of_a_word_is_no_fault_with_or_without_the_model(against, claim, evidence):
    by_rules = Checker(SimpleNamespace(entailment=None)).against(claim, Evidence(evidence))
    assert (by_rules.reasons, against(claim, evidence).reasons) == ((), ())


def test_a_draft_is_checked_against_the_notes(brain, meaning, tmp_path):
    (tmp_path / "notes").mkdir()
    for name, text in NOTES.items():
        (tmp_path / "notes" / name).write_text(text)
    brain("ingest", tmp_path / "notes")
    expected = {
        "A kiln is a slot machine for people with aprons.": "voice",
        "Grapes are a safe treat for the dog.": "uncited",
        "The fire cost us 85 pots.": "supported",
        "Repairs cost about $7,000.": "doubtful",
        "The old heater blew the fuse.": "doubtful",
        "Breakage is 5% on mugs and 12% on bowls.": "doubtful",
        "The price of a mug is 9 euros.": "doubtful",
        "We moved the glaze store to the cellar.": "doubtful",
        "Porcelain fires hotter than earthenware.": "uncited",
    }
    (tmp_path / "draft.md").write_text(" ".join(expected))
    found = brain("grounding", tmp_path / "draft.md", "--json").json["sentences"]
    assert {each["text"]: each["verdict"] for each in found} == expected
    assert found[6]["reasons"] == ["Its source is marked as outdated."]


def test_opinions_are_green_and_a_claim_behind_one_is_not(meaning, article, brain):
    file = article(f"I find tide tables oddly soothing. The sea has no manners. {REWORDED}")
    assert brain("vitals", file, "--json").json == {"verdict": "GREEN", "reasons": []}
    found = brain("grounding", file, "--json").json["sentences"]
    assert [each["verdict"] for each in found[-3:]] == ["voice", "voice", "supported"]
    assert (found[0]["checked_by"], found[-1]["checked_by"]) == (["rules"], ["rules", "nli"])

    article("Obviously, crabs moult at full moon.\n\nI adore those 987 metres.")
    reasons = brain("vitals", file, "--json").json["reasons"]
    assert ["is uncited" in each["message"] for each in reasons] == [True, True]


def test_without_the_model_a_brief_fetches_nothing_and_a_rewording_is_yellow(
    no_model_here, article, brain
):
    assert brain("vitals", article(""), "--json").json["verdict"] == "GREEN"
    file = article("Spring tides come around the new moon and the full moon.[^2]")
    health = brain("vitals", file, "--json").json
    assert (health["verdict"], health["reasons"][0]["check"]) == ("YELLOW", "meaning")
    assert "brain models --fetch" in health["reasons"][0]["mend"]
    last = brain("grounding", file, "--json").json["sentences"][-1]
    assert (last["checked_by"], last["unread"], no_model_here) == (["rules"], True, [])

    parked = brain("publish", file, "--to", "site")
    assert len(no_model_here) == 1
    assert "The network is down." in parked.out + parked.err


def test_claude_may_propose_voice_but_never_for_an_invented_figure(article, brain, claude):
    file = article("The sea has dreadful table manners.\n\nI adore those 987 metres of water.")
    ruling = {"sentence": 1, "entailed": False, "reason": "", "voice": True}
    claude.responder = lambda _: json.dumps({"rulings": [ruling]})
    found = brain("grounding", file, "--json").json["sentences"][-2:]
    assert [(each["verdict"], each["checked_by"]) for each in found] == [
        ("voice", ["rules", "model"]),
        ("uncited", ["rules"]),
    ]


def test_the_kept_weights_are_those_of_the_examples_and_the_default_model(meaning):
    kept = json.loads(traits.WEIGHTS.read_bytes())
    mend = "Run `python bin/fit_traits.py`."
    assert (kept["model"], kept["examples"]) == (meaning.name, traits.stamp()), mend


def test_advice_is_given_a_source_only_if_that_says_it(meaning):
    checker = Checker(SimpleNamespace(entailment=meaning))
    source = Evidence(
        "## Reading a tide table\n\nA tide table gives heights above a level called chart datum. "
        "Divers often prefer neaps for their gentler currents."
    )
    wanted = {
        "Take a tide table with you.": "voice",
        "Think about chart datum.": "voice",
        "Dive at neaps for gentler currents.": "supported",
        "Tide tables give heights.": "supported",
    }
    assert {s: checker.among(single(s), [("a.md", source)]).verdict for s in wanted} == wanted
