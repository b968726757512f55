"""The `site` target: a static site with an index and a feed, which needs no settings."""

from organism.packs.writing.targets.site.site import target

__all__ = ["target"]
