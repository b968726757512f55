"""Each kind of file, turned into the Markdown that passages are cut from."""
