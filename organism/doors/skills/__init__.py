"""The verbs as Agent Skills, for Claude Code and Codex."""
