"""200 streams over 50 runs at once: `python benchmarks/server.py examples/notes`

A real `brain serve` writes 50 articles against the loopback model, which sends a chunk every 50 ms.
Four clients watch each run, and what each received is compared with the event log. One run alone
gives the floor. A third round kills the server midway, and the clients reconnect to the next one.
Linux only: peak memory is read from /proc.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from statistics import quantiles

import httpx2

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.agents.write import author
from tests.servers import anthropic

KEY = "benchmark-key-0123456789"
LIMIT_MB = 500
CHUNK_SECONDS = 0.05
STREAMS_A_RUN = 4
TAKE = re.compile(r"take (\d+)")
sent = {}
"""When the model last sent each chunk, by the run's number and the chunk's text."""


def answer(body):
    """The title holds the run's number, and so every later prompt does."""
    reply = author.answer(body)
    if author.stage(body) == "guideline":
        return json.dumps(json.loads(reply) | {"title": f"Tides, {TAKE.search(str(body))[0]}"})
    return reply


class Paced(anthropic._Handler):
    def _stream(self, api, body, reply):
        self._send(200, "text/event-stream", {}, "")
        number = int(found[1]) if (found := TAKE.search(str(body))) else None
        for event in anthropic._events(api._message(body, reply)):
            if text := event.get("delta", {}).get("text"):
                time.sleep(CHUNK_SECONDS)
                sent[number, text] = time.monotonic()
            self.wfile.write(anthropic._frames([event]).encode())


class Serving:
    def __init__(self, workspace, env):
        self.command = [sys.executable, "-m", "organism", "serve", "--json", "--port", "0"]
        self.env = os.environ | env | {"BRAIN_API_KEY": KEY, "BRAIN_WORKSPACE": str(workspace.root)}
        self.peak_mb = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, env=self.env, stdout=subprocess.PIPE)
        printed = b""
        while not printed.rstrip().endswith(b"}"):
            printed += self.process.stdout.readline() or sys.exit("The server did not start.")
        self.url = json.loads(printed)["url"]

    def kill(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.peak_mb = max(self.peak_mb, int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1000)
        self.process.kill()
        self.process.wait()


async def watch(http, server, run, number, delays):
    events = []
    while True:
        headers = {"Last-Event-ID": str(events[-1]["id"])} if events else {}
        with suppress(httpx2.TransportError):
            address = f"{server.url}/runs/{run}/stream"
            async with http.stream("GET", address, headers=headers) as response:
                async for line in response.aiter_lines():
                    event = json.loads(line[5:]) if line.startswith("data:") else {}
                    if event.get("event") == "complete":
                        return events, event
                    if "id" in event:
                        events.append(event)
                    if at := sent.get((number, event.get("text"))) if "text" in event else None:
                        delays.append(time.monotonic() - at)
        await asyncio.sleep(0.2)


async def load(server, runs, topic, kill):
    limits = httpx2.Limits(max_connections=None)
    options = {"headers": {"X-API-Key": KEY}, "timeout": 300, "trust_env": False}
    delays, watchers, cut = [], [], 0
    async with httpx2.AsyncClient(limits=limits, **options) as http:

        async def begin(number):
            fields = {"topic": topic, "instructions": f"This is take {number}.", "auto": True}
            response = await http.post(f"{server.url}/conductors/write", json=fields)
            run = response.raise_for_status().json()["run_id"]
            for _ in range(STREAMS_A_RUN):
                watchers.append(
                    (run, asyncio.create_task(watch(http, server, run, number, delays)))
                )

        await asyncio.gather(*map(begin, range(runs)))
        if kill:
            while len(delays) < 5 * runs * STREAMS_A_RUN:
                await asyncio.sleep(0.05)
            cut = len({run for run, task in watchers if not task.done()})
            server.kill()
            await asyncio.to_thread(server.start)
        return [(run, *await task) for run, task in watchers], delays, cut


def gist(events):
    """Each event's id, but for chunks their text: the server may join two."""
    return [
        "".join(text for _, _, text in group) if kind == "chunk" else [id for id, _, _ in group]
        for kind, group in groupby(events, key=lambda event: event[1])
    ]


def round_of(arguments, runs, *, kill=False):
    sent.clear()
    with tempfile.TemporaryDirectory() as folder, anthropic.AnthropicServer(answer) as model:
        model._http.RequestHandlerClass = Paced
        model._http.socket.listen(256)
        workspace = Workspace(Path(folder).resolve())
        with Brain(workspace) as brain:
            brain.start(brain.request("ingest", paths=[arguments.notes]))
        workspace.settings_file.write_text(f"[server]\nruns_at_once = {runs}\n")
        server, start = Serving(workspace, model.env), time.monotonic()
        try:
            seen, delays, cut = asyncio.run(load(server, runs, arguments.topic, kill))
        finally:
            server.kill()
        seconds, wrong = time.monotonic() - start, 0
        with Brain(workspace) as brain:
            for run, events, _ in seen:
                logged = brain.views.mind.store.log.of_run(run)
                ids = [event["id"] for event in events]
                wrong += ids != sorted(set(ids)) or gist(
                    (each["id"], each["event"], each.get("text")) for each in events
                ) != gist((each.id, each.type, each.data.get("text")) for each in logged)
    undone = {run: end for run, _, end in seen if end["status"] != "done"}
    for end in undone.values():
        print(f"{end['status']}: {end['data']['result']['instructorState']}", file=sys.stderr)
    cuts = quantiles(delays, n=20)
    cells = [
        f"{runs}{f', {cut} cut by `kill -9`' if kill else ''}",
        runs - len(undone),
        len(seen),
        f"{sum(len(events) for _, events, _ in seen):,}",
        wrong,
        *(["", ""] if kill else [f"{cuts[9] * 1000:.0f}", f"{cuts[18] * 1000:.0f}"]),
        f"{server.peak_mb:.0f}",
        f"{seconds:.0f}",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return not (wrong or undone) and server.peak_mb < LIMIT_MB and (cut or not kill)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--topic", default="spring and neap tides", help="one that the notes cover")
    parser.add_argument("--runs", type=int, default=50)
    arguments = parser.parse_args()
    print(
        "| runs | done | streams | events | streams that differ | p50 ms | p95 ms | peak MB | s |"
    )
    print("|---" * 9 + "|")
    rounds = ((1, False), (arguments.runs, False), (arguments.runs, True))
    passed = [round_of(arguments, runs, kill=kill) for runs, kill in rounds]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
