"""Input far past a stated limit is refused under a cap on memory and on CPU time."""

import resource
import sys
import zipfile
import zlib
from pathlib import Path

import pypdfium2
import pytest

from tests.conftest import EXAMPLES
from tests.faults.processes import Fork, here
from tests.servers.web import WebServer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap is read from /proc")
HUGE = 20_000_000_000


def capped():
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 400_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def huge(file):
    """Sparse, so it takes no room."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        stream.truncate(HUGE)
    return file


def test_a_note_past_a_limit_is_skipped_and_the_rest_are_read(tmp_path):
    for suffix in ("md", "txt", "html", "pdf", "docx"):
        huge(tmp_path / f"huge.{suffix}")
    (tmp_path / "quotes.md").write_text(">" * 10_000 + " Deep.\n")
    (tmp_path / "tags.html").write_text("<div>" * 10_000 + "Deep.")
    (tmp_path / "embeds.md").write_text("![[good]]\n" * 2000)
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED, True, 1) as packed:
        packed.writestr("word/document.xml", b" " * 51_000_000)
    book = pypdfium2.PdfDocument.new()
    for _ in range(5001):
        book.new_page(10, 10).close()
    book.save(tmp_path / "pages.pdf")
    book.close()
    (tmp_path / "good.md").write_text("The moon pulls the sea.\n")
    done = Fork("ingest", tmp_path, "--json", prepare=capped).wait().json
    reasons = {Path(each["path"]).name: each["reason"] for each in done["skipped"]}
    assert (done["added"], len(reasons)) == (1, 10), reasons
    assert all(any(map(str.isdigit, reason)) for reason in reasons.values()), reasons


@pytest.mark.parametrize(
    ("name", "command", "limit"),
    [
        ("brain.toml", ["ingest"], "1 MB"),
        ("profiles/default.md", ["style", EXAMPLES / "tides/spring-and-neap-tides.md"], "200 kB"),
        ("personas/brain.md", ["journey", "--say", "1"], "200 kB"),
        ("a.md", ["grounding", "{}"], "500 kB"),
        ("a.md", ["style", "{}"], "1 MB"),
        ("a.md", ["publish", "{}", "--to", "site"], "5 MB"),
    ],
)
def test_a_file_past_its_limit_is_refused_unread(workspace, name, command, limit):
    here("init")
    file = huge(workspace / name)
    words = [file if word == "{}" else word for word in command]
    refused = Fork(*words, "--no-model", "--json", prepare=capped).wait()
    assert refused.code == 2, refused
    assert f"limit of {limit}" in refused.json["error"]


def test_a_huge_picture_is_left_out_and_named(tmp_path):
    with huge(tmp_path / "sea.png").open("r+b") as picture:
        picture.write(b"\x89PNG\r\n\x1a\n")
    (article := tmp_path / "a.md").write_text("# Tides\n\nThe moon pulls.\n\n![Sea](sea.png)\n")
    done = Fork("publish", article, "--to", "site", "--accept-yellow", prepare=capped).wait()
    assert done.code == 0, done
    assert "sea.png" in done.out


def test_a_page_that_unpacks_past_the_limit_is_left_out(workspace):
    packer = zlib.compressobj(1, wbits=31)
    start = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    here("init")
    (workspace / "brain.toml").write_text('[research]\nprivate_hosts = ["127.0.0.1"]\n')
    with WebServer() as web:
        address = web.serve("/bomb", start + more * 80, headers={"Content-Encoding": "gzip"})
        done = Fork("research", address, "--no-model", "--auto", prepare=capped).wait()
    assert done.code == 1, done
    assert "larger than 5,000,000 bytes" in done.err


def test_a_reply_past_its_limit_is_refused():
    refused = here("journey", "--say", "a" * 10_001, "--no-model", "--json")
    assert refused.code == 2
    assert "10000" in refused.json["error"].replace(",", "")
