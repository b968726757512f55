"""Pure functions over an article's text: its parts, citations, layout and research."""
