"""The skills that ship, and the pages that derive from the registry."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from skills_ref import validate

from organism.doors.skills import pages, surface
from organism.doors.skills.catalogue import Catalogue, skill_name
from organism.errors import InputError
from organism.kernel.registry import Registry

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "skills").rglob("*.md"))


@pytest.fixture(scope="module")
def skills():
    catalogue = Catalogue.of(Registry.built_in())
    assert catalogue.left_out == []
    return catalogue.skills


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "skills", tmp_path / "skills")
    shutil.copy(ROOT / "AGENTS.md", tmp_path)
    return tmp_path


def test_the_tables_and_wrappers_agree_with_the_registry(skills):
    drifted = surface.drifted(surface.of_checkout(ROOT, skills))
    assert drifted == [], "Run `brain install --write-agents-surface`."


def test_every_verb_has_a_valid_skill_under_its_own_name():
    registry = Registry.built_in()
    names = map(skill_name, [*registry.agents, *registry.compositions])
    folders = [each for each in (ROOT / "skills").iterdir() if each.is_dir()]
    assert {each.name for each in folders} == {*names, "brain"}
    assert [problem for folder in folders for problem in validate(folder)] == []


def test_every_link_in_a_skill_leads_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\((.+?)\)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_command_and_flag_in_a_written_body_exists(brain):
    for body in filter(pages.is_written, (ROOT / "skills").glob("*/*.md")):
        text = body.read_text()
        verbs = {shlex.split(line)[1] for line in re.findall(r"(?m)^brain .*", text)}
        helps = [brain(verb, "--help") for verb in verbs or ["runs"]]
        assert {each.code for each in helps} == {0}, body
        known = set(re.findall(r"--[a-z-]+", "".join(each.out for each in helps)))
        assert set(re.findall(r"--[a-z][a-z-]*", text)) <= known, body


@pytest.mark.parametrize("file", [".mcp.json", ".codex-plugin/mcp.json"])
@pytest.mark.parametrize(("key", "model"), [("", "host"), ("a key", "")])
def test_the_plugins_server_starts_in_the_persons_folder(tmp_path, file, key, model):
    plugin, project = tmp_path / "the plugin", tmp_path / "a project"
    (plugin / "bin").mkdir(parents=True)
    project.mkdir()
    shutil.copy(ROOT / "bin/brain-mcp", plugin / "bin")
    (plugin / "bin/brain").write_text('#!/bin/sh\necho "$PWD|$BRAIN_MODEL|$*"\n')
    (plugin / "bin/brain").chmod(0o755)
    server = json.loads((ROOT / file).read_text())["mcpServers"]["brain"]
    said = subprocess.check_output(
        [server["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)), *server.get("args", [])],
        cwd=plugin / server["cwd"] if "cwd" in server else project,
        env={"PATH": os.defpath, "PWD": str(project), "ANTHROPIC_API_KEY": key},
        text=True,
    )
    assert said == f"{project}|{model}|mcp\n"


def test_a_plugin_that_cannot_install_still_answers_its_client(tmp_path):
    (tmp_path / 'a "bin"').mkdir()
    server = StdioServerParameters(
        command=shutil.copy(ROOT / "bin/brain-mcp", tmp_path / 'a "bin"')
    )

    async def connect():
        async with Client(server) as client:
            return client.instructions, (await client.list_tools()).tools

    said, tools = asyncio.run(connect())
    assert tools == []
    assert f'run {tmp_path}/a "bin"/brain in a terminal' in said


def test_regenerating_mends_drift_and_keeps_what_was_written(skills, checkout):
    surface.write(surface.of_checkout(checkout, skills))
    before = {file: file.read_text() for file in checkout.rglob("*.md")}
    page, wrapper = checkout / "AGENTS.md", checkout / "skills/write/SKILL.md"
    page.write_text(before[page].replace("| `/write` |", "| `/wrote` |"))
    wrapper.write_text("edited")
    shutil.copytree(checkout / "skills/ask", checkout / "skills/gone")

    changed = surface.write(surface.of_checkout(checkout, skills))

    assert {page, wrapper} < set(changed)
    assert {file: file.read_text() for file in checkout.rglob("*.md")} == before
    assert not (checkout / "skills/gone").exists()


def test_a_page_whose_markers_do_not_pair_is_refused(skills, tmp_path):
    page = tmp_path / "AGENTS.md"
    page.write_text(f"{surface.BEGIN}\n\nMy own words.\n")
    with pytest.raises(InputError, match="do not pair up"):
        surface.of_page(page, skills)
