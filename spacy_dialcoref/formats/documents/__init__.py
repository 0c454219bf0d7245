"""Markdown, HTML and Word documents as plain lines.

Their formatting is gone, but for three control characters that say where it was. Those are evidence
of who speaks, and never reach a turn's text.
"""

EMPHASIS, HEADING, QUOTATION = MARKS = "\x0e", "\x0f", "\x10"
