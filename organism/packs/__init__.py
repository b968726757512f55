"""The built-in packs. Each is a package with a `registry.toml`, as an installed one is."""
