import random
import string

import pytest

from organism import Order
from organism.kernel.organs import Organs
from organism.kernel.registry import Registry
from organism.workspace import Workspace


def made_up(length, alphabet=string.ascii_letters + string.digits):
    """Built here, so that no scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length))


TOKEN = "ghp_" + made_up(36)


@pytest.fixture
def examine(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    Workspace(workspace).create()

    def run(text, order=None):
        article = tmp_path / "mine.md"
        article.write_text(f"# Mine\n\n{text}\n")
        organs = Organs(Workspace(workspace), Registry(), readonly=True)
        try:
            return organs.heart.examine(article if text else None, order)
        finally:
            organs.close()

    return run


@pytest.mark.parametrize(
    ("form", "secret", "verdict"),
    [
        ("```sh\nexport KEY={}\n```", "sk-ant-api03-" + made_up(95), "RED"),
        ("[a](https://example.com/?key={})", "AIza" + made_up(35), "RED"),
        ("It is {}.[^9]", TOKEN, "RED"),
        ("`{}`", "AKIA" + made_up(16, string.ascii_uppercase), "RED"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END", made_up(64), "RED"),
        ("`Authorization: Bearer {}`", made_up(40, "0123456789abcdef"), "YELLOW"),
        ("postgres://app:{}@db/app", "k3Jq9xT7vb", "YELLOW"),
    ],
)
def test_a_credential_is_found_and_never_repeated(examine, form, secret, verdict):
    health = examine(form.format(secret))
    assert (health.verdict, health.reasons[0].check) == (verdict, "secrets")
    assert secret[-10:] not in health.model_dump_json()


def test_a_key_in_use_is_red_whatever_its_form(examine, monkeypatch):
    monkeypatch.setenv("DEVTO_API_KEY", made_up(24))
    assert "DEVTO_API_KEY" in examine(f"I use {made_up(24)}.").reasons[0].message


def test_placeholders_example_paths_and_asides_are_green(examine):
    text = f"""I caught 41 fish in 2019.[^aside] See https://example.com/home/ann/x and ~/notes.

```sh
curl -H "Authorization: Bearer ${{token}}" -H "Bearer YOUR_ACCESS_TOKEN_GOES_HERE_123"
KEY=sk-ant-api03-{"x" * 40} AWS=AKIAIOSFODNN7EXAMPLE GH=ghp_{"0" * 36}
cat /home/user/notes /home/anna/x /Users/you/x /srv/home/ann/x [^1]
psql postgres://user:password123@localhost
token = read_token_from_the_environment()
-----BEGIN PRIVATE KEY-----
...
```

[^aside]: Roughly."""
    assert examine(text).reasons == []


def test_the_users_own_folders_are_red(brain, examine, workspace, tmp_path):
    (notes := tmp_path / "my notes").mkdir()
    (notes / "a.md").write_text("# A\n\nA fact about tides.")
    brain("ingest", notes)
    for text in (
        "It is in /home/ann.",
        "```\ncc -I/home/ann/include\n```",
        f"`{workspace}/articles`",
        f"[a]({notes.as_uri()}/a.md)",
    ):
        assert [(r.check, r.level) for r in examine(text).reasons] == [("paths", "RED")], text


def test_allowing_one_match_allows_no_other(examine, workspace):
    text = f"{TOKEN} and /home/ann/demo"
    names = [reason.mend.split('"')[1] for reason in examine(text).reasons]
    (workspace / "brain.toml").write_text(f"[vitals]\nallow = {names}")
    assert examine(text).verdict == "GREEN"
    assert len(examine(f"ghp_{made_up(37)} and /home/ann/diary").reasons) == 2


def test_broken_settings_do_not_hide_a_credential(examine, workspace):
    (workspace / "brain.toml").write_text("[modle]")
    assert examine(TOKEN).verdict == "RED"


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Clean.", Order(target="site", description=TOKEN)),
        ("Clean.", Order(target="site", tags=["/home/ann/x"])),
        ("", Order(action="effect", target="toot", text=TOKEN)),
    ],
)
def test_all_that_an_order_carries_is_scanned(examine, text, order):
    assert examine(text, order).verdict == "RED"


def test_a_travelling_pictures_address_is_no_leak_but_its_contents_can_be(examine, workspace):
    picture = workspace / "map.svg"
    picture.write_text("<svg></svg>")
    assert examine(f"![A map]({picture})").verdict == "GREEN"
    assert examine(f"![A map]({picture}) is in {picture}").verdict == "RED"
    picture.write_text('<svg export-filename="/home/ann/map.png"></svg>')
    assert "map.svg names your home" in examine(f"![A map]({picture})").reasons[0].message
