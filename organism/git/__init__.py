"""git and gh, as the packs that deliver through them share them."""
