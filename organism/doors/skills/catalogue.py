"""Which skills there are: one for each verb whose request loads, and `/brain`."""

from dataclasses import dataclass, field
from pathlib import Path

import organism
from organism.errors import BrainError
from organism.kernel.arguments import Argument
from organism.kernel.registry import Registry
from organism.kernel.verbs import Verb, Verbs

HOME = Path(organism.__path__[-1])
"""The checkout, or in a wheel the package. Either holds agents/ and skills/."""
SKILLS = HOME / "skills"

# Claude Code's own commands. A skill of the same name would replace one.
_TAKEN = """
add-dir agents batch bug clear code-review compact config context cost debug diff doctor effort
exit export fast feedback help hooks init login logout loop mcp memory model permissions plan
plugin quit release-notes rename resume review rewind run schedule security-review simplify skills
stats status tasks theme todos upgrade usage verify
"""
_MAX_NAME = 64
_PASSTHROUGH = Verb(
    name="brain",
    agent="brain",
    tier="conductor",
    summary="Run any `brain` command as typed, such as runs, resume or an agent by name",
    examples=[],
)


@dataclass(frozen=True)
class Skill:
    name: str
    verb: Verb
    built_in: bool
    arguments: list[Argument] = field(default_factory=list)
    page: Path | None = None
    """Its agent's AGENTS.md."""


@dataclass
class Catalogue:
    skills: list[Skill] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Why each of the other verbs has no skill."""

    @classmethod
    def of(cls, registry: Registry) -> "Catalogue":
        catalogue, verbs, built_in = cls(), Verbs(registry), Registry.built_in()
        names = {_PASSTHROUGH.name}
        for verb in verbs.all():
            name = skill_name(verb.name)
            if name in names or len(name) > _MAX_NAME:
                why = "is another skill" if name in names else f"is over {_MAX_NAME} characters"
                catalogue.left_out.append(f"{verb.name} has no skill: /{name} {why}. Rename it.")
                continue
            try:
                arguments = verbs.arguments(verb.name)
            except BrainError as error:
                catalogue.left_out.append(f"{verb.name} has no skill: {error}")
                continue
            names.add(name)
            ours = verb.name in built_in.agents or verb.name in built_in.compositions
            page = registry.agent(verb.agent).folder / "AGENTS.md"
            catalogue.skills.append(Skill(name, verb, ours, arguments, page))
        catalogue.skills.append(Skill(_PASSTHROUGH.name, _PASSTHROUGH, built_in=True))
        return catalogue


def skill_name(verb: str) -> str:
    name = verb.replace("_", "-")
    return f"brain-{name}" if name in (*_TAKEN.split(), _PASSTHROUGH.name) else name


def packaged_body(name: str) -> Path:
    return SKILLS / name / f"{name}.md"
