"""The Brain's machinery: registry, consult graph, runs, checkpoints, events and the model."""
