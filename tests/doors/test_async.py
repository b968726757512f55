import asyncio
import threading

import pytest

from organism import InputError, Organism, ScriptedModel
from tests.servers.anthropic import Reply

SAY = 'return Out(value=ctx.model.text(Prompt("", "Speak.")))'


def soon(work):
    return asyncio.run(asyncio.wait_for(work, 30))


async def kinds(organism, run, **options):
    return [event.type async for event in organism.events(run, **options)]


def test_a_run_is_named_and_watched_before_it_ends(shop, claude, brain):
    shop.conductor("job", SAY)
    claude.queue(Reply("Spring tides come twice in each lunar month.", hang=True))
    organism = Organism(shop.root)

    async def watch():
        run, seen = await organism.astart("job"), []
        elsewhere = asyncio.create_task(kinds(Organism(shop.root), run))
        async for event in organism.events(run):
            seen.append(event)
            if event.type == "chunk" and not claude.finished:
                await asyncio.to_thread(claude.hanging.wait, 1)
                claude.release()
        assert await elsewhere == [event.type for event in seen]
        assert await kinds(organism, run[:6], after=seen[-2].id) == ["done"]
        return seen, await organism.wait(run)

    seen, decision = soon(watch())
    assert "".join(e.data["text"] for e in seen if e.type == "chunk") == decision.value
    logged = brain("runs", decision.run, "--json").json["events"]
    assert [event.id for event in seen] == [event["id"] for event in logged]


def test_a_stream_stops_at_a_question_and_follows_the_answer(shop):
    shop.asker()
    organism = Organism(shop.root)

    async def answer():
        parked = await organism.arun("asker")
        assert (await kinds(organism, parked.run))[-1] == "checkpoint"
        assert (await organism.wait(parked.run)).checkpoint == parked.checkpoint
        with pytest.raises(InputError, match="does not answer"):
            await organism.aresume(parked.run, "perhaps")
        going = asyncio.create_task(organism.aresume(parked.run, "yes"))
        assert (await kinds(organism, parked.run))[-1] == "done"
        return await going

    assert soon(answer()).value["origin"] == "python"


def test_mistakes_are_raised_to_the_caller(shop):
    shop.conductor("job")
    organism = Organism(shop.root)
    for work in (organism.astart("job", size=1), organism.arun("nope"), organism.wait("nope")):
        with pytest.raises(InputError):
            soon(work)
    with pytest.raises(InputError, match="ScriptedModel"):
        Organism(shop.root, model=object())


@pytest.mark.parametrize("how", ["cancel", "task", "faculty", "side by side"])
def test_cancelling_hangs_up_on_a_silent_model(shop, claude, how):
    shop.faculty("judge", SAY)
    both = 'ctx.consult_all(*[ctx.verbs.request_type("judge")()] * 2)'
    shop.conductor("job", both if how == "side by side" else SAY, consults=["judge"])
    claude.responder = lambda body: Reply("Words that never end.", hang=True)
    organism = Organism(shop.root)

    async def stop():
        if how in ("task", "faculty"):
            work = organism.arun("job") if how == "task" else organism.aconsult("judge")
            task = asyncio.create_task(work)
            await asyncio.to_thread(claude.hanging.wait)
            task.cancel()
        else:
            run = await organism.astart("job")
            await asyncio.to_thread(claude.hanging.wait)
            assert organism.cancel(run)
            assert (await organism.wait(run)).message.startswith("Cancelled.")
        assert await asyncio.to_thread(claude.hung_up.wait, 20)

    soon(stop())
    assert not claude.finished


def test_cancelling_ends_the_wait_before_a_retry(shop, claude):
    shop.conductor("job", SAY)
    claude.queue(Reply(status=429, headers={"retry-after": "55"}))
    organism = Organism(shop.root)

    async def stop():
        async for event in organism.events(run := await organism.astart("job")):
            if "again in" in event.data.get("message", ""):
                organism.cancel(run)
        return await organism.wait(run)

    assert soon(stop()).status == "blocked"


def make_async(folder):
    file = folder / "agent.py"
    file.write_text("import asyncio\n" + file.read_text().replace("\ndef ", "\nasync def "))


def test_stages_and_faculties_may_be_async_even_under_a_running_loop(shop):
    make_async(shop.faculty("judge", f"await asyncio.sleep(0)\n{SAY}"))
    then = """
        ask = ctx.verbs.request_type("judge")()
        other = await asyncio.to_thread(ctx.consult, ask)
        return Out(value=[ctx.consult(ask).value, other.value])
    """
    make_async(shop.conductor("job", "return Next(then, request)", then=then, consults=["judge"]))

    async def notebook():
        return Organism(shop.root, model=ScriptedModel("Yes.")).run("job")

    assert soon(notebook()).value == ["Yes.", "Yes."]


@pytest.mark.parametrize(
    "way",
    [
        "await asyncio.to_thread(write)",
        "await asyncio.get_running_loop().run_in_executor(None, write)",
        "asyncio.get_running_loop().call_soon(write); await asyncio.sleep(0.01)",
    ],
)
def test_the_guard_holds_in_an_async_facultys_threads_and_tasks(shop, way):
    body = f"write = Path({str(shop.root)!r}, 'made').touch\n{way}\nreturn Out()"
    make_async(shop.faculty("judge", body))
    with pytest.raises(InputError, match="faculty-is-read-only"):
        soon(Organism(shop.root).aconsult("judge"))
    assert not (shop.root / "made").exists()


def test_a_pause_gets_through_a_task_group(shop):
    body = """
        async with asyncio.TaskGroup() as group:
            said = group.create_task(asyncio.to_thread(ctx.model.text, Prompt("", "Speak.")))
        return Out(value=said.result())
    """
    make_async(shop.conductor("job", body))
    assert Organism(shop.root, model="host").run("job").checkpoint.name == "compose"


def test_an_async_stage_is_cancelled_where_it_waits_and_cleans_up(shop):
    body = f"""
        try:
            ctx.status("waiting")
            await asyncio.sleep(600)
        finally:
            Path({str(shop.root)!r}, "clean").touch()
    """
    make_async(shop.conductor("job", body))
    organism = Organism(shop.root)

    async def stop():
        async for event in organism.events(run := await organism.astart("job")):
            if event.data.get("message") == "waiting":
                threading.Thread(target=organism.cancel, args=(run,)).start()
        return await organism.wait(run)

    assert soon(stop()).status == "blocked"
    assert (shop.root / "clean").exists()
