"""What is broken in a workspace is reported, and takes no other verb down."""

import pytest


def extension(kind, code):
    def add(shop):
        shop.register(f'[{kind}.cracked]\npath = "extensions/cracked.py"')
        (shop.root / "extensions").mkdir()
        (shop.root / "extensions" / "cracked.py").write_text(code)

    return add


def contract(code):
    return lambda shop: (shop.faculty("cracked") / "contract.py").write_text(code)


FAULTS = {
    "syntax": contract("def ("),
    "exit": contract("raise SystemExit(9)"),
    "import": lambda shop: shop.conductor("cracked", top="import not_installed"),
    "no folder": lambda shop: shop.register(
        '[agents.cracked]\npath = "agents/faculties/cracked"\nsummary = "Gone"'
    ),
    "entry": lambda shop: shop.register("[agents.cracked]\npath = 3"),
    "cycle": lambda shop: shop.conductor("cracked", hands_off=["cracked"]),
    "edge": lambda shop: shop.conductor("cracked", consults=["nobody"]),
    "composition": lambda shop: shop.register(
        '[compositions.cracked]\nverb = "write"\nargs = ["--nope"]\nsummary = "Bad"'
    ),
    "reader": extension("readers", "def ("),
    "effect": extension("effects", "raise SystemExit(9)"),
    "check": extension("checks", "def ("),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_other_verbs_still_work(shop, brain, fault):
    shop.faculty("haiku", examples=["count the syllables of this verse"])
    FAULTS[fault](shop)
    checked = brain("check", "--json")
    assert (checked.code, {each["agent"] for each in checked.json["problems"]}) == (2, {"cracked"})
    for command in (["--help"], ["graph"], ["intake", "tides"], ["vitals"]):
        assert brain(*command).code == 0, command
    routed = brain("route", "count the syllables of this verse", "--json")
    assert (routed.code, routed.json["verb"]) == (0, "haiku")
    assert brain("new", "faculty", "fresh").code == 0


def test_a_route_to_a_broken_agent_names_it(shop, brain):
    shop.conductor("cracked", top="import not_installed", examples=["water the tomato plants"])
    routed = brain("route", "water the tomato plants")
    assert routed.code
    assert "cracked could not be loaded" in routed.err


def test_a_broken_check_is_yellow(shop, brain):
    FAULTS["check"](shop)
    reasons = brain("vitals", "--json").json["reasons"]
    assert [reason["level"] for reason in reasons if reason["check"] == "cracked"] == ["YELLOW"]
