import pytest


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[agents.bad", "not valid TOML"),
        ("[agents.bad]\npath = “x”", "straight quotes"),
        ("[agent.bad]", "[KIND.NAME]"),
        ("[agents.bad]\nsumary = 'x'", "Did you mean `summary`"),
        ("[agents.bad]\nconsults = 'vitals'", "must be a list"),
        ("[agents.bad]\npath = '../x'\nsummary = 'x'", "`path` must be"),
        ("[agents.bad]\npath = 'agents/faculties/bad'\nsummary = 'x'", "contract.py"),
        ("[compositions.bad]\nverb = 'wirte'\nsummary = 'x'", "Did you mean `write`"),
        ("[compositions.runs]\nverb = 'write'\nsummary = 'x'", "taken"),
    ],
)
def test_a_bad_entry_is_named_and_other_verbs_work(brain, shop, text, told):
    shop.register(text)
    checked = brain("check")
    assert checked.code == 2
    assert told in checked.err
    assert brain("--help").code == brain("write", "--help").code == brain("vitals").code == 0


@pytest.mark.parametrize("file", ["agent.py", "contract.py"])
@pytest.mark.parametrize("code", ["def (", "import not_installed", "raise SystemExit(0)", ""])
def test_broken_code_takes_down_only_its_own_verb(brain, shop, file, code):
    (shop.faculty("bad") / file).write_text(code)
    shop.conductor("good")
    assert brain("bad").code == 2
    assert [problem["agent"] for problem in brain("check", "--json").json["problems"]] == ["bad"]
    assert brain("good").code == 0


def test_an_entry_that_reuses_a_built_in_name_is_not_ignored_silently(brain, shop):
    shop.faculty("vitals")
    assert "that name is taken" in brain("vitals").err


def test_a_composition_fixes_arguments_and_is_listed_under_its_tier(brain, shop):
    shop.faculty("echo", "return Out(value=dict(request))", fields="a: int = 0\nb: int = 0")
    shop.register("[compositions.seven]\nverb = 'echo'\nargs = ['--a', '7']\nsummary = 'Sevens'")
    assert brain("seven", "--a", 1, "--b", 2, "--json").json["value"] == {"a": 7, "b": 2}
    assert "Sevens" in brain("--help").out.partition("Faculties")[2]
