import pytest

from organism import ModelError, Organism, ScriptedModel
from organism.packs.coding import diff, rules, survey, testing
from organism.packs.coding.clone import Clone
from organism.packs.coding.diff import FileDiff
from organism.packs.coding.settings import RepositorySettings

KEY = "ghp_" + "a1B2c3D4e5F6" * 3
TESTS = "def test_sum():\n    assert 1\n\n\ndef test_tax():\n    assert 2\n"


def test_it_reads_committed_staged_and_new_files_and_changes_nothing(shop):
    shop.commit(shop.clone, {"tests/test_a.py": TESTS, ".gitattributes": "*.cfg -diff\n"})
    shop.git("push", "origin", "trunk", at=shop.clone)
    shop.commit(shop.clone, {'odd "näme" b.cfg': f"a\r\nkey = {KEY}\r\n"})
    shop.git("mv", "run-tests", "run all", at=shop.clone)
    (shop.clone / "tests/test_a.py").write_text(TESTS.partition("\n\n")[0])
    (shop.clone / "new.md").write_text("Title\n=======\n<<<<<<< a\n=======\n>>>>>>> b\n")
    (shop.clone / "dump.bin").write_bytes(b"\0" * 1_500_000)
    (shop.clone / "prices.sh").touch()
    index = (shop.clone / ".git/index").read_bytes()
    outcome = shop.brain("review", shop.clone / "tests", "--json")
    assert [(each["file"], each["line"], each["rule"]) for each in outcome.json["issues"]] == [
        ("dump.bin", 1, "large-file"),
        ("new.md", 3, "conflict"),
        ('odd "näme" b.cfg', 2, "secret"),
        ("tests/test_a.py", 5, "deleted-test"),
    ]
    assert (outcome.code, KEY in outcome.out, len(outcome.json["files"])) == (1, False, 5)
    assert (shop.clone / ".git/index").read_bytes() == index
    for bad in (["--base=--output=x", shop.clone], [shop.folder / "nowhere"], [shop.remote]):
        assert shop.brain("review", *bad).code == 2


def test_commits_are_read_from_a_base_of_another_name_or_it_says_that_they_were_not(shop):
    shop.git("checkout", "-b", "work", at=shop.clone)
    shop.commit(shop.clone, {"keys.cfg": f"key = {KEY}\n"})
    assert shop.brain("review", shop.clone).code == 1
    shop.git("remote", "remove", "origin", at=shop.clone)
    shop.git("branch", "-m", "trunk", "stable", at=shop.clone)
    lost = shop.brain("review", shop.clone, "--strict")
    assert (lost.code, "no commit was read" in lost.out) == (1, True)


def test_the_model_sees_no_secret_and_its_failure_is_said(shop):
    (shop.clone / "prices.sh").write_text(f"total=90\ntoken={KEY}\n")
    remark = {"file": "cart.sh", "line": 9, "severity": "high", "comment": "It is missing."}
    model = ScriptedModel({"issues": [remark]}, ModelError("It is down."))
    organism = Organism(shop.workspace, model=model)
    judged, failed = (organism.consult("review", dir=shop.clone, goal="A cart") for _ in range(2))
    assert judged.issues[0].show() == "prices.sh:1: high: About cart.sh: It is missing."
    assert ("token=[hidden]" in model.prompts[0].user, judged.whole) == (True, True)
    assert (failed.whole, [each.rule for each in failed.issues]) == (False, ["secret"])


@pytest.mark.parametrize(
    ("path", "patch", "found"),
    [
        ("test_a.py", "+@pytest.mark.skip(reason='x')", "high skipped-test"),
        ("test_a.py", "+@pytest.mark.skipif(WINDOWS)", "medium skipped-test"),
        ("test_a.py", "+if no_network:\n+    pytest.skip('x')", "medium skipped-test"),
        ("test_a.py", "+source = '@pytest.mark.skip'", ""),
        ("test_a.py", "-def test_a():\n+def test_a(tmp_path):", ""),
        ("test_a.py", "-def test_a():\n+def test_b():", "medium deleted-test"),
        ("a.test.ts", "-it('adds', () => {\n+it.skip('adds', () => {", "high skipped-test"),
        ("a.spec.js", "-  test('adds', async () => {", "high deleted-test"),
        ("a_test.go", "-func TestAdd(t *testing.T) {", "high deleted-test"),
        ("src/lib.rs", "-    #[test]\n-    fn adds() {", "high deleted-test"),
        ("ATest.java", "+    @Disabled", "high skipped-test"),
        ("network.py", "-def test_connection(host):", ""),
    ],
)
def test_tests_that_were_deleted_or_skipped(path, patch, found):
    file = FileDiff(path, path, 1, hunks=["@@ -1 +1 @@", *patch.split("\n")])
    assert ", ".join(f"{each.severity} {each.rule}" for each in rules.check([file])) == found


def test_the_test_command_is_detected_and_so_is_a_change_to_it(shop):
    clone = Clone(shop.clone, RepositorySettings())
    steps = [
        ({"tests/test_a.py": TESTS, "pyproject.toml": "[project]\n"}, "pytest -q", []),
        ({"pyproject.toml": "[project]\nname = 'a'\n", "conftest.py": "a = 1"}, "pytest -q", []),
        ({"pyproject.toml": "[tool.pytest]\naddopts = ['--co']"}, "pytest -q", ["pyproject.toml"]),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, "npm test", ["package.json"]),
        ({"package.json": '{"scripts": {"test": "jest"}, "version": "2"}'}, "npm test", []),
        ({"Makefile": "test:\n\ttrue\n"}, "make test", ["Makefile"]),
    ]
    for files, command, altered in steps:
        shop.commit(shop.clone, files)
        assert testing.command(clone, "HEAD") == command
        changed = diff.between(clone, "HEAD^", "HEAD")
        assert testing.altered(clone, command, "HEAD^", "HEAD", changed) == altered


def test_a_plan_begins_with_the_file_that_defines_what_the_task_names(shop):
    shop.commit(shop.clone, {"words.py": "def counted(): ...\n", "entries.py": "counted(entry)\n"})
    clone = Clone(shop.clone, RepositorySettings())
    assert survey.likely_files(clone, "HEAD", "Let counted() say entries")[:2] == [
        "words.py",
        "entries.py",
    ]
