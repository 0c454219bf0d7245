"""Transcripts and corpora in, corpora and JSON out."""
