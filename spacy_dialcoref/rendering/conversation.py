"""One conversation's section of the page: the list, a heading, the transcript and the card."""

from ..dialogue import Dialogue
from ..english.spoken_names import spoken_names
from .colours import is_chain
from .listing import render_finder
from .tags import Html, element
from .transcript import Transcript
from .wording import count, entity_names

HELP = (
    "<p>Select a highlighted word to see what it refers to.</p>"
    '<dl class="keys"><dt><kbd>/</kbd></dt><dd>search</dd>'
    "<dt><kbd>←</kbd><kbd>→</kbd><kbd>↑</kbd><kbd>↓</kbd></dt><dd>move</dd>"
    "<dt><kbd>Enter</kbd></dt><dd>select</dd>"
    "<dt><kbd>N</kbd><kbd>P</kbd></dt><dd>next or previous in the chain</dd>"
    "<dt><kbd>Esc</kbd></dt><dd>clear</dd></dl>"
)
# The script fills in the card. Its buttons are made once, so that they keep the focus.
_PANEL = Html(
    f'<aside class="panel"><div class="help card">{HELP}</div>'
    '<div class="detail card" hidden><header><h2 dir="auto" aria-live="polite"></h2>'
    '<button class="close" type="button" aria-label="Close">×</button></header>'
    '<div class="stepper"><button type="button" data-step="-1">Previous</button>'
    '<span class="position" aria-live="polite"></span>'
    '<button type="button" data-step="1">Next</button></div>'
    '<p class="notice" role="status"></p><div class="body"></div></div></aside>'
)


def render_conversation(dialogue: Dialogue) -> Html:
    names = entity_names(dialogue, spoken_names(dialogue))
    size = count(len(dialogue.turns), "turn")
    facts = [
        size,
        count(len(dialogue.speakers), "speaker"),
        count(sum(map(is_chain, dialogue.entities)), "chain"),
        count(len(dialogue.deixis), "deixis link"),
        count(len(dialogue.bridges), "bridging link"),
    ]
    return element(
        "section",
        render_finder(dialogue, names),
        element("header", element("h1", dialogue.id), element("p", " · ".join(facts))),
        Transcript(dialogue, names).render(),
        _PANEL,
        class_="conversation",
        data_size=size,
    )
