"""Run a file of cases against any agent."""
