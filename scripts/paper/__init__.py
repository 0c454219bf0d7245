"""Training, assembling, scoring and tuning the papers' systems. See docs/papers.md."""
