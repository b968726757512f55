"""`brain probe`: try each live call, and score the model on a few cases."""
