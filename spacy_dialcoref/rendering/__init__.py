"""Show a resolved Dialogue to a person: in a terminal, or as a page."""

from .page import render_html
from .terminal import render_text, render_turn

__all__ = ["render_html", "render_text", "render_turn"]
