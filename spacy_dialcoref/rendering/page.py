"""One self-contained page around any number of conversations."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import chain

from ..dialogue import Dialogue
from .conversation import HELP, render_conversation
from .tags import escape

_STYLES = ("page.css", "transcript.css", "finder.css", "card.css")
_SCRIPTS = (
    "view.js",
    "place.js",
    "marks.js",
    "address.js",
    "arcs.js",
    "card.js",
    "search.js",
    "finder.js",
    "selection.js",
    "keys.js",
    "page.js",
)
_LEGEND = """<ul class="legend" aria-label="Legend">
<li><span class="key identity"></span>Entities</li>
<li><span class="key deixis"></span>Points at what was said</li>
<li><span class="key bridging"></span>Related entity</li>
<li><span class="key doubtful"></span>Doubtful</li>
<li><span class="key unresolved" aria-hidden="true">it</span>Unresolved</li>
</ul>"""
# The menu comes last, so that Tab goes from it into the conversation that was chosen.
_BAR = f"""<header class="bar">
<span class="brand">dialcoref</span>
{_LEGEND}
<button class="ask" type="button" popovertarget="guide" aria-label="Help">?</button>
<div id="guide" class="card" popover>{_LEGEND}{HELP}</div>
<button class="theme" type="button" aria-label="Switch between light and dark">◐</button>
<select class="jump" aria-label="Conversation" autocomplete="off" hidden></select>
</header>
"""


def render_html(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """Yield the page in pieces, holding one conversation at a time. It loads nothing else."""
    remaining = iter(dialogues)
    first = next(remaining, None)
    style = _read(_STYLES)
    script = f'"use strict";\n{_read(_SCRIPTS)}'
    # Should anything ever get past the escaping, the browser will neither run nor fetch it.
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(first.id) if first else 'dialcoref'}</title>\n"
        f"<style>{style}</style>\n</head>\n<body>\n{_BAR}<main>\n"
    )
    if first is None:
        yield '<p class="empty">No conversations.</p>\n'
    else:
        for dialogue in chain([first], remaining):
            yield f"{render_conversation(dialogue)}\n"
    yield f"</main>\n<script>{script}</script>\n</body>\n</html>\n"


def _read(names: Iterable[str]) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
