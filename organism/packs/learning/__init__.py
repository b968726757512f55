"""The learning pack: flashcards and their schedule, and the tutor's personas."""
