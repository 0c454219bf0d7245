"""Each public corpus, and our labels on it, as Dialogues."""
