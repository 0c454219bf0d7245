"""The page, inside a notebook's cell."""

from dataclasses import dataclass, field
from html import escape

from spacy.tokens import Doc

from ..dialogue import Dialogue
from ..errors import DialcorefError
from ..rendering import render_html, render_text
from .conversion import to_dialogue


@dataclass(frozen=True, repr=False)
class Page:
    """Displays as the page where HTML can be shown, and as text elsewhere."""

    dialogue: Dialogue
    height: int = field(kw_only=True)

    def _repr_html_(self) -> str:
        # A sandboxed frame keeps the page's styles, keys and script apart from the notebook's.
        page = escape("".join(render_html([self.dialogue])))
        return (
            f'<iframe title="Resolved conversation" sandbox="allow-scripts" srcdoc="{page}" '
            f'style="width: 100%; height: {self.height:d}px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return render_text(self.dialogue)


def show(resolved: Doc | Dialogue, *, height: int = 600) -> Page:
    """Show a conversation in a notebook, as the last line of a cell. `height` is in pixels."""
    if not isinstance(resolved, Doc | Dialogue):
        raise DialcorefError(f"show takes a Doc or a Dialogue, not {type(resolved).__name__}")
    return Page(to_dialogue(resolved) if isinstance(resolved, Doc) else resolved, height=height)
