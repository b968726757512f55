"""What Heart checks of an article. Register a new check in ../registry.toml."""
