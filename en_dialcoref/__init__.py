"""The trained pipeline, for `spacy.load("en_dialcoref")`."""
