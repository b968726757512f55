import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from organism.errors import RuleError
from organism.kernel import guard

ATTEMPTS = [
    "file.write_text('x')",
    "open(file, 'a')",
    "os.open(file, os.O_RDWR)",
    "file.unlink()",
    "file.rename(file.with_name('other'))",
    "file.with_name('new').mkdir()",
    "shutil.rmtree(file.parent)",
    "subprocess.run(['touch', file.with_name('new')])",
    "os.system('true')",
    "sqlite3.connect(file.with_name('new.db'))",
]


@pytest.mark.parametrize("shape", ["{}", "try: {}\nexcept Exception: pass"])
@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_an_effect_is_refused_even_if_the_faculty_swallows_the_error(brain, shop, attempt, shape):
    top = "import shutil, sqlite3, subprocess\nfile = Path(__file__).with_name('AGENTS.md')"
    shop.faculty("seer", shape.format(attempt) + "\nreturn Out()", top=top)
    before = shop.snapshot()
    ran = brain("seer")
    assert ran.code == 2
    assert "faculty seer is read-only" in ran.err
    assert shop.snapshot() == before


def test_a_write_at_import_is_refused(brain, shop):
    shop.faculty("seer", top="Path(__file__).with_name('new').touch()")
    assert "faculty seer is read-only" in brain("seer").err


def test_a_view_has_no_method_that_writes(brain, shop):
    shop.faculty("seer", "ctx.mind.file_task('a', 'A', {})", organs=["mind"])
    assert "read-only: it tried to use `file_task`" in brain("seer").err


@pytest.mark.parametrize("used", [False, True])
def test_imports_organs_and_the_model_work_and_leave_the_workspace_untouched(
    brain, shop, claude, monkeypatch, used
):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    body = """
        import mailbox
        from . import late
        said = ctx.model.text(Prompt("Be brief.", "Hello?"))
        return Out(value=[late.WORD, len(ctx.mind.runs()), ctx.memory.folders(), said])
    """
    folder = shop.faculty("seer", body, organs=["mind", "memory"])
    (folder / "late.py").write_text("WORD = 'late'")
    shop.conductor("doer")
    if used:
        brain("doer")
    claude.queue("Hello.")
    before = shop.snapshot()
    assert brain("seer", "--json").json == {"value": ["late", int(used), [], "Hello."]}
    assert shop.snapshot() == before


@pytest.mark.parametrize("command", ["vitals", "retrieval tides", "runs", "resume", "check"])
def test_reading_makes_no_workspace(brain, workspace, command):
    assert "Unexpected" not in brain(*command.split()).err
    assert not workspace.exists()


def test_the_guard_holds_neither_another_thread_nor_what_comes_after(tmp_path):
    guarded = Event()
    with ThreadPoolExecutor() as pool:
        other = pool.submit(lambda: guarded.wait(10) and (tmp_path / "beside").touch())
        with guard.read_only("seer"):
            guarded.set()
            other.result()
    with pytest.raises(RuleError), guard.read_only("seer"):
        (tmp_path / "inside").touch()
    (tmp_path / "after").touch()
    assert {path.name for path in tmp_path.iterdir()} == {"beside", "after"}
