"""Markdown, HTML and Word documents as plain lines.

Their formatting is gone, but for four control characters that say where it was. Those are evidence
of who speaks, and never reach a turn's text.
"""

BULLET, EMPHASIS, HEADING, QUOTATION = MARKS = "\x12", "\x0e", "\x0f", "\x10"
