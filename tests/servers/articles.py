"""A blog's `articles` MCP server, on stdio, keeping its posts in the working folder.

It speaks the wire format itself, as a server from before `server/discover` does, so that it
starts in milliseconds and the client's SDK is not tested against itself. `Blog` is a test's view.
"""

import base64
import json
import os
import re
import sys
from pathlib import Path

FIELDS = {"title": str, "headline": str, "description": str, "cover_image": str, "tags": list}
# Each tool's required and optional arguments.
TOOLS = {
    "create_draft": ({"title": str}, {**FIELDS, "body": str}),
    "update_post": ({"slug": str}, {**FIELDS, "body": str}),
    "add_asset": ({"filename": str, "content": str}, {"overwrite": bool}),
    "stage_changes": ({}, {"message": str}),
    "list_posts": ({}, {"status": str}),
    "read_post": ({"slug": str}, {}),
    "publish_post": ({"slug": str}, {}),
}
COMPARE = "https://git.example/blog/compare/main...new-articles"


class Refusal(Exception):
    pass


class Blog:
    def __init__(self, folder):
        self.folder = Path(folder)
        for name in ("posts", "images"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)

    @property
    def settings(self):
        return {"command": sys.executable, "args": ["-IS", __file__], "cwd": str(self.folder)}

    @property
    def posts(self):
        return {path.stem: json.loads(path.read_text()) for path in self.folder.glob("posts/*")}

    @property
    def calls(self):
        return self.load("calls", [])

    @property
    def unstaged(self):
        return self._unlike("pushed")

    def _unlike(self, record):
        return [n for n, text in self.files().items() if self.load(record, {}).get(n) != text]

    def fail(self, tool, how, say=""):
        """At its next call: die `before` or `after` the work, `hang` after it, or `refuse`."""
        self.save("fault", {"tool": tool, "how": how, "say": say})

    def load(self, name, default):
        path = self.folder / f"{name}.json"
        return json.loads(path.read_text()) if path.exists() else default

    def save(self, name, value):
        (self.folder / f"{name}.json").write_text(json.dumps(value))

    def files(self):
        paths = self.folder.glob("*/*")
        return {str(path.relative_to(self.folder)): path.read_bytes().hex() for path in paths}

    def create_draft(self, title, body="", **fields):
        slug = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
        if not slug:
            raise Refusal("The title gives an empty slug")
        if slug in self.posts:
            raise Refusal(f"The post {slug} exists")
        blank = {name: kind() for name, kind in FIELDS.items()}
        front = {**blank, **fields, "title": title, "status": "unpublished", "published_at": None}
        self.save(f"posts/{slug}", {"frontmatter": front, "body": body or "Placeholder\n"})
        return {"slug": slug, "path": str(self.folder / f"posts/{slug}.mdx")}

    def read_post(self, slug):
        if slug not in self.posts:
            raise Refusal(f"There is no post {slug}")
        return {"slug": slug, **self.posts[slug]}

    def update_post(self, slug, **patch):
        post, updated = self.read_post(slug), [*patch]
        if not patch:
            raise Refusal("The patch is empty")
        body = patch.pop("body", post["body"])
        self.save(f"posts/{slug}", {"frontmatter": post["frontmatter"] | patch, "body": body})
        return {"slug": slug, "path": str(self.folder / f"posts/{slug}.mdx"), "updated": updated}

    def publish_post(self, slug):
        self.update_post(slug, status="published")
        return {"slug": slug}

    def list_posts(self, status=None):
        posts = [{"slug": slug, **post["frontmatter"]} for slug, post in self.posts.items()]
        return [post for post in posts if status in (None, post["status"])]

    def add_asset(self, filename, content, overwrite=False):
        if not re.fullmatch(r"(?ai)[a-z0-9][\w.-]*\.(png|jpe?g|gif|webp|svg|avif)", filename):
            raise Refusal("That is not an image's flat name")
        path = self.folder / "images" / filename
        if path.exists() and not overwrite:
            raise Refusal(f"The asset {filename} exists")
        if not content:
            raise Refusal("The asset is empty")
        size = path.write_bytes(base64.b64decode(content, validate=True))
        return {
            "filename": filename,
            "path": str(path),
            "url": f"/images/{filename}",
            "bytes": size,
        }

    def stage_changes(self, message=""):
        if not (changes := self._unlike("committed")):
            return "No changes wait to be staged."
        self.save("committed", self.files())
        if self.load("remote down", False):
            raise Refusal("git push: Could not read from remote repository")
        self.save("pushed", self.files())
        pushed = {"pushed": True, "sha": "0a1b2c3", "branch": "new-articles", "base": "main"}
        return {**pushed, "changes": changes, "compareUrl": COMPARE}


def call(blog, tool, arguments):
    blog.save("calls", [*blog.calls, tool])
    fault = blog.load("fault", {})
    how = fault["how"] if fault.get("tool") == tool else None
    if how:
        blog.save("fault", {})
        print(fault["say"], file=sys.stderr, flush=True)
    if how == "before":
        os._exit(1)
    if how == "refuse":
        raise Refusal(fault["say"])
    required, optional = TOOLS[tool]
    known = {**optional, **required}
    given = {name: value for name, value in arguments.items() if name in known}
    if any(not isinstance(given.get(name), known[name]) for name in {*required, *given}):
        raise Refusal(f"Invalid arguments for {tool}")
    result = getattr(blog, tool)(**given)
    if how == "after":
        os._exit(1)
    if how == "hang":
        sys.stdin.read()
        os._exit(1)
    return result if isinstance(result, str) else json.dumps(result)


def answer(blog, method, params):
    if method == "initialize":
        blog.save("environment", sorted(os.environ))
        info = {"name": "articles", "version": "1.0.0"}
        return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    if method != "tools/call":
        return None
    try:
        text = call(blog, params["name"], params.get("arguments") or {})
    except Refusal as refusal:
        return {"isError": True, "content": [{"type": "text", "text": str(refusal)}]}
    return {"content": [{"type": "text", "text": text}]}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        if "id" in (request := json.loads(line)):
            result = answer(Blog(Path.cwd()), request["method"], request.get("params"))
            unknown = {"error": {"code": -32601, "message": "Method not found"}}
            reply = {"result": result} if result else unknown
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
