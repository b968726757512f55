"""Draw a post's cover and figures, once each. No failure here stops a delivery."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from organism.disk.files import write_atomic
from organism.disk.pictures import COVER_FIELDS, picture_kind
from organism.errors import BrainError
from organism.gemini import GeminiError, gemini, gemini_key
from organism.packs.writing.delivery.figures import figures, place
from organism.packs.writing.delivery.illustration_styles import STYLES, prompt, style_for
from organism.packs.writing.delivery.protocol import Post
from organism.packs.writing.settings import ImageSettings
from organism.text.slug import slugify

MOST_FIGURES = 12
_AT_ONCE = 4
_SAFE_SIZE = "1K"
_NOT_YET = "not yet"


@dataclass(frozen=True)
class _Wish:
    kind: str
    scene: str

    @property
    def stem(self) -> str:
        """A cover outlives a new title or description; a figure, only until its prompt changes."""
        return "cover" if self.kind == "cover" else f"figure-{_hash(self.scene.encode())}"

    @property
    def ratio(self) -> str:
        return "16:9" if self.kind == "cover" else "3:2"


def illustrate(
    post: Post, root: Path, settings: ImageSettings, *, may_draw: bool = True
) -> tuple[Post, list[str]]:
    """The post with no `image:` prompt left in it, and a notice for whatever it ships without."""
    found = figures(post.body)
    has_cover = post.cover or any(post.fields.get(name) not in (None, "") for name in COVER_FIELDS)
    about = " ".join(f"{post.title}. {post.deck or post.description}".split())
    cover = _Wish("cover", f"A cover picture, with one clear subject, for an article on: {about}")
    wishes = {figure: _Wish("figure", figure.scene or figure.alt) for figure in found}
    wanted = list(dict.fromkeys(wish for wish in wishes.values() if wish.scene))[:MOST_FIGURES]
    wanted += [] if has_cover else [cover]
    folder = root / "illustrations" / slugify(post.id, 200)
    drawn, why = _gather(wanted * settings.enabled, folder, post.title, settings, may_draw)

    # Named by content, since some targets keep every post's pictures in one folder.
    names = {
        wish: f"{wish.kind}-{_hash(data)}.{picture_kind(data)}" for wish, data in drawn.items()
    }
    missing: dict[str, list[str]] = {why[cover]: ["a cover"]} if cover in why else {}
    for figure, wish in wishes.items():
        if wish not in drawn:
            cause = why.get(wish) or _not_asked(wish, settings)
            missing.setdefault(cause, []).append(f"the figure “{(figure.alt or wish.scene)[:60]}”")
    changes = {
        "body": place(post.body, {figure: names.get(wish) for figure, wish in wishes.items()}),
        "pictures": post.pictures | {names[wish]: data for wish, data in drawn.items()},
        "cover": post.cover or names.get(cover),
    }
    to_draw = ", ".join(missing.pop(_NOT_YET, []))
    notices = [f"It goes without {', '.join(what)}. {cause}" for cause, what in missing.items()]
    notices += [f"Gemini is to draw {to_draw}."] * bool(to_draw)
    return post.model_copy(update=changes), notices


def _not_asked(wish: _Wish, settings: ImageSettings) -> str:
    if not settings.enabled:
        return "Illustrations are off in brain.toml."
    if not wish.scene:
        return "Describe the scene after `image:`."
    return f"At most {MOST_FIGURES} figures are drawn for an article."


def _gather(
    wanted: list[_Wish], folder: Path, title: str, settings: ImageSettings, may_draw: bool
) -> tuple[dict[_Wish, bytes], dict[_Wish, str]]:
    """The pictures, kept or new, and for each of the others why there is none."""
    drawn = {wish: data for wish in wanted if (data := _kept(folder, wish))}
    lacking = [wish for wish in wanted if wish not in drawn]
    if not lacking or not gemini_key():
        return drawn, dict.fromkeys(lacking, "Set GEMINI_API_KEY to have pictures drawn.")
    if not may_draw:
        return drawn, dict.fromkeys(lacking, _NOT_YET)
    try:
        style = _style(folder, title)
    except OSError as error:
        return drawn, dict.fromkeys(lacking, f"illustrations/ cannot be written: {error.strerror}.")

    def make(wish: _Wish) -> bytes:
        data = draw(prompt(wish.scene, style), wish.ratio, settings)
        write_atomic(folder / f"{wish.stem}.{picture_kind(data)}", data)
        return data

    # Imported before the threads start, which would otherwise race through a half-loaded SDK.
    import google.genai  # noqa: F401

    why = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for wish, work in [(wish, pool.submit(make, wish)) for wish in lacking]:
            try:
                drawn[wish] = work.result()
            except BrainError as error:
                why[wish] = str(error)
            except Exception as error:  # Its text could quote the request, and so the key.
                why[wish] = f"It could not be drawn and kept ({type(error).__name__})."
    return drawn, why


def _kept(folder: Path, wish: _Wish) -> bytes | None:
    try:
        files = (file.read_bytes() for file in sorted(folder.glob(f"{wish.stem}.*")))
        return next((data for data in files if picture_kind(data)), None)
    except OSError:
        return None


def _style(folder: Path, title: str) -> str:
    """Kept, so that a figure added after the title has changed still matches the others."""
    file = folder / "style.txt"
    style = file.read_text(encoding="utf-8-sig", errors="replace").strip() if file.exists() else ""
    if style not in STYLES:
        style = style_for(title)
        write_atomic(file, f"{style}\n")
    return style


def draw(text: str, ratio: str, settings: ImageSettings) -> bytes:
    try:
        return _request(text, ratio, settings.size, settings)
    except GeminiError:
        return _request(text, ratio, _SAFE_SIZE, settings)


def _request(text: str, ratio: str, size: str, settings: ImageSettings) -> bytes:
    from google.genai import types

    config = types.GenerateContentConfig(
        response_modalities=["IMAGE"],
        image_config=types.ImageConfig(aspect_ratio=ratio, image_size=size),
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    with gemini(settings.timeout_seconds) as client:
        reply = client.models.generate_content(model=settings.model, contents=text, config=config)
    for part in reply.parts or []:
        data = part.inline_data.data if part.inline_data else None
        if data and picture_kind(data) and not part.thought:
            return data
    # A refusal does not raise, and another size would not change it.
    blocked = reply.prompt_feedback.block_reason if reply.prompt_feedback else None
    reason = blocked or next((each.finish_reason for each in reply.candidates or []), None)
    said = f" ({reason.value})" if reason and reason.value != "STOP" else ""
    raise BrainError(f"Gemini gave no picture{said}.", "Reword it, or use a file of your own.")


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:12]
