import pytest


@pytest.fixture
def style(brain, workspace, tmp_path):
    """`brain style` on a text, under the default profile or one with the given rules."""

    def run(text, *flags, rules=None):
        file = tmp_path / "piece.md"
        file.write_text(text)
        if rules is not None:
            (workspace / "profiles").mkdir(parents=True, exist_ok=True)
            (workspace / "profiles" / "own.md").write_text(f"---\n{rules}\n---\nBe salty.")
            flags += ("--profile", "own")
        return brain("style", file, "--json", *flags)

    return run


@pytest.fixture
def found(style):
    """Each issue's rule and severity."""

    def run(*args, **options):
        return {(i["rule"], i["severity"]) for i in style(*args, **options).json["issues"]}

    return run
