"""How articles should sound: profiles, examples and the craft standard."""
