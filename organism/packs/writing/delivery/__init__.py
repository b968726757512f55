"""From an article to the post that may leave: its references, pictures and delivery."""
