"""`brain check`: validate the whole graph, and load every agent, extension and composition."""

from organism.doors.cli import output
from organism.doors.cli.invocation import Invocation
from organism.doors.cli.verbs import check_composition
from organism.errors import RuleError
from organism.kernel import arguments, extensions, loader
from organism.kernel.graph import violations


def run(invocation: Invocation) -> int:
    agents, found = invocation.registry.agents, _problems(invocation)
    problems = [{"agent": e.agent, "rule": e.rule, "message": str(e)} for e in found]
    data: dict[str, object] = {"ok": not found, "agents": [*agents], "problems": problems}
    if not found:
        invocation.show(data, f"The registry is sound: {len(agents)} agents, no cycle.")
        return 0
    message = "\n".join(map(str, found))
    if invocation.json:
        output.say_json(data | {"error": message})
    output.notice(message, "red")
    return RuleError.exit_code


def _problems(invocation: Invocation) -> list[RuleError]:
    registry = invocation.registry
    found = violations(registry)
    for agent in registry.agents.values():
        try:
            with output.aside():
                list(arguments.parameters(agent.name, loader.request_type(registry, agent)))
                loader.entrypoint(registry, agent)
            loader.check_page(agent)
        except RuleError as error:
            found.append(error)
    for extension in registry.extensions:
        try:
            with output.aside():
                extensions.function(extension)
        except RuleError as error:
            found.append(error)
    broken = {error.agent for error in found}
    for composition in registry.compositions.values():
        if composition.verb in registry.agents and composition.verb not in broken:
            try:
                check_composition(invocation, composition)
            except RuleError as error:
                found.append(error)
    return found
