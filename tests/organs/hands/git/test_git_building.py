"""What is delivered is built by the real generators, and read back from their pages."""

import os
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

TITLE = 'Tides: "<script>x</script>" {{ .Site }} ../ 潮汐'
WORDS = "Say <script>alert(1)</script> {{< ref x >}} {{% y %}} {% include z %} {{ a }} {:.b} | 潮"
CODE = [
    "{{< figure src=x >}} {{</* kept */>}} {{% note %}}\n\t<b>{{{ a }}}</b>  \n:::tip\n",
    "{% raw %}{{ a }}{% endraw %} <!--more--> ![x](wave.png) [^1]\n\n{{% never closed\n",
    "{{< nor this\n",
]
BODY = f"""\
{WORDS}[^1]

<script>alone()</script>

```go
{CODE[0]}```

:::warn Mind the `{{{{< gap >}}}}`
Inside.

```
{CODE[1]}```
:::
Outside, with [a link](javascript:run()).

![A wave](wave.png)

| a | b |
|---|---|
| 1 | 2 |

```
{CODE[2]}```

## References

[^1]: [A source](https://example.org/a)

---

The signature.
"""


@pytest.fixture
def delivered(post):
    pictures = {"wave.png": b"\x89PNG\r\n\0", "cover.png": b"\x89PNG"}
    fields = {"Draft": False, "published": True, "lang": "en", "author": "A. Writer"}
    listing = {"description": TITLE, "tags": ["../../up", "c++", "<script>", "潮汐"]}
    return post(
        title=TITLE,
        deck="A *plain* <deck>",
        body=BODY,
        pictures=pictures,
        cover="cover.png",
        fields=fields,
        **listing,
    )


def build(program, path, folder, *flags):
    if not (found := shutil.which(program, path=path)):
        pytest.skip(f"{program} is not on PATH: docs/targets.md says how bin/check finds it")
    out = folder.parent / "built"
    shutil.rmtree(out, ignore_errors=True)
    command, env = [found, *flags, "-d", out], os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert not done.returncode, done.stdout + done.stderr
    return out


def check(file):
    page = BeautifulSoup(file.read_text(), "lxml")
    assert page.title.text == TITLE
    assert not page.select("script, a[href^=javascript]")
    assert page.main.em.text == "A *plain* <deck>"
    assert WORDS in page.main.text
    assert "<script>alone()</script>" in page.main.text
    assert [code.text.rstrip("\n") for code in page.select("pre code")] == [c[:-1] for c in CODE]
    assert page.blockquote.strong.text == "Warning: Mind the {{< gap >}}"
    assert "Outside" not in page.blockquote.text
    assert "*/" not in page.main.text.replace(CODE[0][:-1], "")
    assert [cell.text for cell in page.select("table td")] == ["1", "2"]
    assert page.h2.find_next_sibling()["class"] == ["footnotes"]
    assert page.h2.find_previous_sibling().text == "The signature."
    assert page.select(".footnotes a[href='https://example.org/a']")
    return page.img["src"]


def test_hugo_builds_the_post_only_as_a_draft(blog, delivered, usual_path):
    blog.target().deliver(delivered, None)
    [worktree] = blog.worktrees()
    assert not (build("hugo", usual_path, worktree) / "posts/tides").exists()
    bundle = build("hugo", usual_path, worktree, "--buildDrafts") / "posts/tides"
    assert (bundle / check(bundle / "index.html")).read_bytes() == delivered.pictures["wave.png"]


def test_jekyll_builds_the_post(jekyll_blog, delivered, usual_path):
    jekyll_blog.target().deliver(delivered, None)
    site = build("jekyll", usual_path, *jekyll_blog.worktrees(), "build", "--unpublished")
    [file] = site.glob("2024/*/*/tides.html")
    assert check(file) == "/blog/assets/images/tides/wave.png"
    assert (site / "assets/images/tides/wave.png").is_file()
