"""Code tasks: repositories, worktrees, their tests, and the forge."""
