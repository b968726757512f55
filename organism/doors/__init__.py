"""The ways in. A door turns a caller's words into a request and shows what comes back."""
