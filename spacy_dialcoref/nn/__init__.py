"""The torch modules and their losses. Nothing here knows about spaCy."""
