"""How bytes reach the disk safely: atomic files, SQLite stores and locks."""
