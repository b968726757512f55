"""The places that an article can go: one module a kind, each with a `target` function."""
