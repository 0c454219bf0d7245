"""Corpora, evaluation and tuning: what it takes to make a pipeline, but not to run one."""
