import pytest

from tests.doors.http.serving import served as served
from tests.kernel.workshop import shop as shop

ARTICLE = "---\ndescription: Why.\ntags: [tides]\n---\n# Café tides\n\nThe moon pulls the sea.\n"


@pytest.fixture
def article(workspace):
    file = workspace / "articles" / "tides.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(ARTICLE)
    return file


@pytest.fixture
def limits(workspace):
    def write(**settings):
        workspace.mkdir(exist_ok=True)
        lines = [f"{name} = {value}" for name, value in settings.items()]
        (workspace / "brain.toml").write_text("\n".join(["[server]", *lines]))

    return write


@pytest.fixture
def talker(shop):
    """A conductor that streams one reply of the model."""
    body = "return Out(value=ctx.model.text(Prompt('', request.say)))"
    shop.conductor("talker", body, fields="say: str = 'Speak.'")
