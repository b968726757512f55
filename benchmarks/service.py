"""Many runs at once in one event loop, and what a model call costs beside pydantic-ai's.

    python benchmarks/service.py [--runs N] [--calls N]

The model is the tests' loopback server, in a process of its own. A small run consults a faculty,
parks, is answered and streams a reply; an article is `write`, to its draft. `events` watches each.
A stall is how late a 5 ms timer fires.
Exits 1 if an event is lost, or the 99th percentile reaches 100 ms.
"""

import argparse
import asyncio
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median, quantiles

from organism import Organism

sys.path.insert(0, str(Path(__file__).parents[1]))

Watched = Callable[[Organism, int], Awaitable[list[int]]]
LIMIT_MS = 100
TICK_SECONDS = 0.005
REPLY = "Spring tides come twice in each lunar month. " * 10
FILES = {
    "registry.toml": """
[agents.say]
path = "agents/faculties/say"
summary = "Calls the model once"

[agents.talk]
path = "agents/conductors/talk"
summary = "Calls the model, asks, and calls it again"
consults = ["say"]
""",
    "agents/faculties/say/contract.py": """
from organism import Opinion, Request

class Said(Opinion):
    text: str
class Say(Request[Said]):
    words: str
""",
    "agents/faculties/say/agent.py": """
from organism import Prompt
from .contract import Said

def run(request, ctx):
    return Said(text=ctx.model.text(Prompt("", request.words)))
""",
    "agents/conductors/talk/contract.py": """
from organism import Decision, Request

class Done(Decision): ...
class Talk(Request[Done]):
    number: int
    ask: bool = True
""",
    "agents/conductors/talk/agent.py": """
from organism import Ask, Checkpoint, Prompt
from ...faculties.say.contract import Say
from .contract import Done, Talk

def run(request: Talk, ctx):
    ctx.consult(Say(words=f"Begin {request.number}."))
    return Ask(Checkpoint(name="go", question="Go on?"), end, request) if request.ask else Done()

def end(state: Talk, ctx):
    return Done(message=ctx.model.text(Prompt("", f"End {state.number}.")))
""",
}


def serve(pipe: Connection) -> None:
    from socketserver import TCPServer

    from tests.agents.write.author import answer
    from tests.servers.anthropic import AnthropicServer

    TCPServer.request_queue_size = 1024
    with AnthropicServer(lambda body: answer(body) if "system" in body else REPLY) as server:
        pipe.send(server.env)
        pipe.recv()


async def small(organism: Organism, number: int) -> list[int]:
    """The ids of the events that its watcher saw."""
    run = await organism.astart("talk", number=number)
    seen = [event async for event in organism.events(run)]
    going = asyncio.create_task(organism.aresume(run, "yes"))
    seen += [event async for event in organism.events(run, after=seen[-1].id)]
    streamed = "".join(event.data["text"] for event in seen if event.type == "chunk")
    if (decision := await going).status != "done" or streamed != REPLY * 2:
        sys.exit(f"Run {run} is {decision.status}, with {len(streamed)} characters streamed.")
    return [event.id for event in seen]


async def article(organism: Organism, number: int) -> list[int]:
    run = await organism.astart("write", topic="spring and neap tides", until="draft", auto=True)
    seen = [event.id async for event in organism.events(run)]
    if (decision := await organism.wait(run)).status != "done":
        sys.exit(f"Run {run} is {decision.status}: {decision.error or decision.show()}")
    return seen


async def load(organism: Organism, root: Path, runs: int, one: Watched) -> bool:
    with closing(sqlite3.connect(root / ".brain" / "state.db")) as db:
        await one(organism, runs)  # Imports what it needs.
        [(first,)] = db.execute("SELECT max(id) FROM events")
    stalls, began = [], time.perf_counter()
    every = asyncio.gather(*(one(organism, number) for number in range(runs)))
    while not every.done():
        before = time.perf_counter()
        await asyncio.sleep(TICK_SECONDS)
        stalls.append((time.perf_counter() - before - TICK_SECONDS) * 1000)
    took = time.perf_counter() - began
    seen = [id for ids in every.result() for id in ids]
    with closing(sqlite3.connect(root / ".brain" / "state.db")) as db:
        logged = [id for (id,) in db.execute("SELECT id FROM events WHERE id > ?", [first])]
    worst = quantiles(stalls, n=100, method="inclusive")[-1]
    print(f"{runs} {one.__name__} runs: {took:.1f} s, {len(seen):,} of {len(logged):,} events")
    print(f"Stall, ms: median {median(stalls):.1f}, 99th {worst:.1f}, most {max(stalls):.1f}\n")
    return sorted(seen) == sorted(logged) and worst < LIMIT_MS


async def overhead(organism: Organism, calls: int) -> None:
    from anthropic import AsyncAnthropic
    from pydantic_ai import Agent

    client, peer = AsyncAnthropic(), Agent("anthropic:claude-sonnet-5")

    async def bare() -> None:
        said = [{"role": "user", "content": "Speak."}]
        async with client.messages.stream(
            model="claude-sonnet-5", max_tokens=999, messages=said
        ) as s:
            await s.get_final_message()

    async def theirs() -> None:
        async with peer.run_stream("Speak.") as stream:
            await stream.get_output()

    ways: dict[str, Callable[[], Awaitable[object]]] = {
        "the SDK alone": bare,
        "pydantic-ai, which stores nothing": theirs,
        "`aconsult`, which stores nothing": lambda: organism.aconsult("say", words="Speak."),
        "`arun`, which stores all": lambda: organism.arun("talk", number=0, ask=False),
    }
    rounds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(6):
        for name, call in ways.items():
            began = time.process_time()
            for _ in range(calls):
                await call()
            rounds[name].append((time.process_time() - began) * 1000 / calls)
    sdk, other, *_ = took = [median(each[1:]) for each in rounds.values()]  # One only warms up.
    print(
        "| a streamed call | CPU, ms | over the SDK, ms | times pydantic-ai's |\n|---|---|---|---|"
    )
    for name, each in zip(ways, took, strict=True):
        print(f"| {name} | {each:.1f} | {each - sdk:.1f} | {each / other:.2f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the organism within an event loop.")
    parser.add_argument("--runs", type=int, default=50, help="how many go at once")
    parser.add_argument("--calls", type=int, default=20, help="model calls in a round")
    options = parser.parse_args()
    ours, its = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(its,), daemon=True).start()
    os.environ.pop("ANTHROPIC_MODEL", None)
    os.environ.update(ours.recv(), BRAIN_EMBEDDER="none", BRAIN_ENTAILMENT="none")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        organism = Organism(folder, model="claude")
        organism.run("ingest", paths=[Path(__file__).parents[1] / "examples" / "notes"])
        met = [asyncio.run(load(organism, Path(folder), options.runs, w)) for w in (small, article)]
        asyncio.run(overhead(organism, options.calls))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
