"""Packs: installed, broken, clashing, switched off and removed."""

import shutil
import sys

import pytest

from tests.kernel.workshop import Workshop

STORE = """
from organism import Store, Table

class Tally(Store):
    migrations = ["CREATE TABLE tally (word TEXT)"]

class Options(Table):
    step: int = 1
"""
HOOKS = '[stores.tally]\npath = "own.py:Tally"\n[settings.tally]\npath = "own.py:Options"'
COUNT = """
    tally = ctx.mind.open(Tally)
    for _ in range(ctx.settings.tally.step):
        tally.sql("INSERT INTO tally (word) VALUES ('one')")
    return Out(value=len(tally.sql("SELECT * FROM tally")))
"""


class Site:
    """A folder on the path, laid out as pip leaves it."""

    def __init__(self, root):
        self.root = root

    def install(self, name):
        info = self.root / f"{name}-1.0.dist-info"
        info.mkdir(exist_ok=True)
        (info / "entry_points.txt").write_text(f"[organism.packs]\n{name} = pack_{name}\n")
        pack = Workshop(self.root / f"pack_{name}")
        (pack.root / "__init__.py").touch()
        pack.register("")
        return pack

    def uninstall(self, name):
        shutil.rmtree(self.root / f"{name}-1.0.dist-info")

    def forget(self):
        """As a new process would have."""
        for name in [name for name in sys.modules if name.startswith("pack_")]:
            del sys.modules[name]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield (site := Site(tmp_path))
    site.forget()


@pytest.fixture
def tally(site):
    pack = site.install("tally")
    (pack.root / "own.py").write_text(STORE)
    pack.conductor("count", COUNT, top="from ....own import Tally", organs=["mind"])
    pack.register(HOOKS)
    return pack


def configure(shop, text):
    (shop.root / "brain.toml").write_text(text)


def test_an_installed_pack_has_verbs_settings_and_a_store(brain, shop, tally):
    configure(shop, "[tally]\nstep = 2\n")
    assert "About count" in brain("--help").out
    assert [brain("count", "--json").json["value"] for _ in range(2)] == [2, 4]
    assert {"name": "tally", "origin": "installed", "on": True} in brain("check", "--json").json[
        "packs"
    ]
    configure(shop, '[tally]\nstep = "far"\n')
    assert "tally.step" in brain("count").err


def test_a_removed_pack_finds_its_data_again_and_migrates_it(brain, shop, site, tally):
    configure(shop, "[tally]\nstep = 2\n")
    run = brain("count", "--json").json["run"]
    site.uninstall("tally")
    for command in (["intake", "An idea"], ["check"]):
        assert "set tally = false in [packs]" in brain(*command).err
    configure(shop, "[tally]\nstep = 2\n[packs]\ntally = false\n")
    for command in (["intake", "An idea"], ["check"], ["runs"], ["runs", run], ["vitals"]):
        assert brain(*command).code == 0, command

    site.install("tally")
    site.forget()
    newer = STORE.replace('TEXT)"]', 'TEXT)", "ALTER TABLE tally ADD COLUMN day TEXT"]')
    (tally.root / "own.py").write_text(newer)
    configure(shop, "")
    assert brain("count", "--json").json["value"] == 3

    site.forget()
    (tally.root / "own.py").write_text(STORE)
    assert "has format 2; its pack reads up to 1" in brain("count", "--json").json["error"]


def test_a_failed_migration_changes_nothing(brain, site, tally):
    (tally.root / "own.py").write_text(STORE.replace('TEXT)"]', 'TEXT)", "NONSENSE"]'))
    assert "Migration 2 of the store tally failed" in brain("count", "--json").json["error"]
    site.forget()
    (tally.root / "own.py").write_text(STORE)
    assert brain("count", "--json").json["value"] == 1


def test_a_faculty_reads_a_store_and_cannot_write_it(brain, tally):
    for name, query in (("peek", "SELECT * FROM tally"), ("poke", "DELETE FROM tally")):
        body = f"return Out(value=len(ctx.mind.open(Tally).sql({query!r})))"
        tally.faculty(name, body, top="from ....own import Tally", organs=["mind"])
    assert brain("peek", "--json").json["value"] == 0
    assert brain("count").code == 0
    assert brain("poke").code != 0
    assert brain("peek", "--json").json["value"] == 1


def test_a_run_parked_in_a_pack_waits_while_it_is_off(brain, shop, site):
    site.install("asking").asker()
    run = brain("asker", "--json").json["run"]
    configure(shop, "[packs]\nasking = false\n")
    assert "asking pack, which is switched off" in brain("resume", run, "--answer", "yes").err
    assert run in brain("runs").out
    configure(shop, "")
    assert brain("resume", run, "--answer", "yes").code == 0


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("registry.toml", "[agents", "registry.toml"),
        ("registry.toml", '[agents.count]\nsumary = "x"', "Did you mean `summary`?"),
        ("registry.toml", None, "registry.toml"),
        ("own.py", "import not_installed", "not_installed"),
        ("__init__.py", "raise SystemExit('no')", "SystemExit"),
        ("agents/conductors/count/contract.py", "def (", "SyntaxError"),
    ],
)
def test_a_broken_pack_is_named_and_stops_nothing_else(brain, tally, file, text, cause):
    (tally.root / file).write_text(text) if text else (tally.root / file).unlink()
    checked = brain("check")
    assert checked.code == 2
    assert cause in checked.err
    assert "tally" in checked.err
    assert brain("count").code != 0
    assert brain("intake", "An idea").code == brain("--help").code == 0


def test_a_clash_keeps_the_first_and_names_both(brain, site):
    site.install("alpha").faculty("same", "return Out(value='alpha')")
    beta = site.install("beta")
    for name in ("same", "ask", "other"):
        beta.faculty(name, "return Out(value='beta')")
    said = brain("check").err
    assert "same, of the pack beta" in said
    assert "taken, by the pack alpha" in said
    assert "taken, by the built-in core" in said
    assert [brain(v, "--json").json["value"] for v in ("same", "other")] == ["alpha", "beta"]


def test_a_workspace_replaces_a_built_in_agent(brain):
    assert brain("new", "conductor", "feature").code == 0
    checked = brain("check")
    assert checked.code == 0
    assert "The workspace's feature replaces that of the built-in core" in checked.out
    assert "File a task" in brain("feature", "Why tides lag").out


def test_an_agent_has_settings_of_its_own(brain, shop):
    body = "return Out(value=ctx.own_settings(Settings).limit)"
    folder = shop.faculty("limit", body, top="from .contract import Settings")
    with (folder / "contract.py").open("a") as file:
        file.write("\nclass Settings(Table):\n    limit: int = 1\n")
    assert brain("limit", "--json").json["value"] == 1
    configure(shop, "[agents.limit]\nlimit = 7\n")
    assert brain("limit", "--json").json["value"] == 7
    configure(shop, "[agents.limit]\nlimt = 7\n")
    assert "agents.limit.limt" in brain("check").err
    assert brain("intake", "An idea").code == 0


@pytest.mark.parametrize(("policy", "code"), [("", 0), ("ask", 3), ("ours", 0), ("nope", 2)])
def test_a_declared_policy_outranks_a_released_name(brain, shop, policy, code):
    shop.register("[policies.ours]\neditable = true")
    asked = f"Checkpoint(name='draft', question='Send?', policy={policy!r})"
    shop.conductor("send", f"return Ask({asked}, then, request)", then="return Out()")
    ran = brain("send")
    assert ("declares no policy" in ran.err) == (not policy)
    assert (brain("resume") if ran.code == 3 else ran).code == code


def test_a_gate_command_bears_only_on_what_it_names(brain, shop, tmp_path):
    (article := tmp_path / "essay.md").write_text("# Tides\n\nI like them.\n")
    command = '[commands.tests]\nrun = "false"\ngate = true\n'
    for applies_to, fails in (("[]", True), ('["merge"]', False), ('["deliver"]', True)):
        configure(shop, f"{command}applies_to = {applies_to}\n")
        assert ("The command tests failed" in brain("vitals", article).out) == fails
    configure(shop, f'{command}applies_to = ["marge"]\n')
    assert "marge" in brain("intake", "An idea").err


def test_checks_under_a_misspelt_kind_make_the_verdict_yellow(brain, tally):
    tally.register('[check.limit]\npath = "own.py"')
    assert "Its checks have not run" in brain("vitals").out


@pytest.mark.parametrize("target", ["send", "sned"])
def test_a_check_of_an_undeclared_effect_is_named(brain, tally, target):
    (tally.root / "post.py").write_text("def act(order): ...\ndef check(subject): ...")
    tally.register('[effects.send]\npath = "post.py"')
    tally.register(f'[checks.limit]\npath = "post.py"\napplies_to = ["effect:{target}"]')
    assert ("no pack declares. Did you mean" in brain("check").out) == (target == "sned")


def test_a_broken_file_of_several_entries_is_named_once(brain, tally):
    (tally.root / "own.py").write_text("def (")
    assert brain("check").err.count("own.py, of the pack tally") == 1


def test_a_run_parked_in_a_removed_pack_says_so_and_waits(brain, site):
    site.install("asking").asker()
    run = brain("asker", "--json").json["run"]
    site.uninstall("asking")
    assert "Install or mend its pack" in brain("resume", run, "--answer", "yes").err
    site.install("asking")
    assert brain("resume", run, "--answer", "yes").code == 0


def test_an_agent_is_added_to_a_pack_with_no_workspace_files(brain, site):
    pack = site.install("shed")
    assert brain("new", "conductor", "lend", "--dir", site.root).code == 0
    assert {each.name for each in pack.root.iterdir()} == {"__init__.py", "agents", "registry.toml"}
    assert "File a task" in brain("lend", "A ladder").out
    assert "taken" in brain("new", "conductor", "feature", "--dir", pack.root).err
    assert "no pack" in brain("new", "faculty", "weigh", "--dir", pack.root / "agents").err
