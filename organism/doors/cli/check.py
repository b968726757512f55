"""`brain check`: validate the whole graph, and load every agent, extension and composition."""

from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.doors.cli.verbs import check_composition
from organism.errors import RuleError
from organism.kernel import checking
from organism.kernel.brain import Brain


def run(invocation: Invocation) -> int:
    agents, found = invocation.registry.agents, _problems(invocation)
    problems = [{"agent": e.agent, "rule": e.rule, "message": str(e)} for e in found]
    data: dict[str, object] = {"ok": not found, "agents": [*agents], "problems": problems}
    packs = invocation.registry.packs.values()
    notices = [*invocation.registry.notices, *checking.idle_checks(invocation.registry)]
    data |= {"packs": [{"name": p.name, "origin": p.origin, "on": p.on} for p in packs]}
    data |= {"notices": notices}
    said = ["Packs: " + ", ".join(p.name + " (off)" * (not p.on) for p in packs) + ".", *notices]
    if not found:
        sound = f"The registry is sound: {len(agents)} agents, no cycle."
        invocation.show(data, "\n".join([sound, *said]))
        return 0
    message = "\n".join(dict.fromkeys(map(str, found)))  # One broken file may hold many entries.
    if invocation.json:
        output.say_json(data | {"error": message})
    output.notice("\n".join(said))
    output.notice(message, "red")
    return RuleError.exit_code


def _problems(invocation: Invocation) -> list[RuleError]:
    registry = invocation.registry
    with output.aside(), Brain(invocation.workspace, registry=registry) as brain:
        found = [*checking.problems(brain)]
    broken = {error.agent for error in found}
    for composition in registry.compositions.values():
        if composition.verb in registry.agents and composition.verb not in broken:
            try:
                check_composition(invocation, composition)
            except RuleError as error:
                found.append(error)
    return found
