"""Web pages, and fragments of them."""

import re

from bs4 import BeautifulSoup, NavigableString, Tag

from . import EMPHASIS, HEADING

LOOKS_LIKE_HTML = re.compile(
    r"\s*(?>(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*)<(?:!doctype html|html|head|meta|body"
    r"|(article|cite|div|dl|h\d|main|p|section|span|style|table|title|ul)(?=[\s>].*</\1>))[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_UNSEEN = frozenset("aside button footer head nav noscript script select style svg title".split())
_AROUND = (
    dict.fromkeys("article blockquote div dl header main p pre section table".split(), ("\f", "\f"))
    | dict.fromkeys("dd dt li tr".split(), ("\v", "\v"))
    | dict.fromkeys("b cite em i strong".split(), (EMPHASIS, EMPHASIS))
    | {f"h{level}": (f"\f{HEADING}", "\f") for level in range(1, 7)}
    | {"br": ("\n", ""), "hr": ("\f", ""), "td": ("", "\t"), "th": ("", "\t")}
    | dict.fromkeys(("span", "time"), ("\0", "\0"))
)


def html_text(markup: str) -> str:
    """A line for each block, and for each row of a table, with tabs between its cells."""
    page, parts = BeautifulSoup(markup, "html.parser"), []
    # Pages nest too deeply for recursion. Each node comes with what it is inside of.
    stack: list[tuple[object, str]] = [(page.find("main") or page, "")]
    while stack:
        node, inside = stack.pop()
        if isinstance(node, Tag) and node.name not in _UNSEEN:
            before, after = _AROUND.get(node.name, ("", ""))
            # A cell with a paragraph is on its row's line, unless the table only lays out the page.
            if inside == "cell" and before.isspace():
                before = after = " "
            is_cell = node.name in ("td", "th") and len(node.contents) < 8
            inside = "pre" if "pre" in (node.name, inside) else "cell" * is_cell
            parts.append(before)
            stack += [(after, ""), *((child, inside) for child in reversed(node.contents))]
        elif type(node) is NavigableString and inside != "pre":
            parts.append(re.sub(r"[ \t\r\n\f\v]+", " ", node))
        elif type(node) in (str, NavigableString):
            parts.append(str(node))
    # Spans that touch are set apart by a style sheet.
    text = re.sub(r"(?<=\S)\0\0(?=\w)", "  ", "".join(parts)).replace("\0", "")
    text = re.sub(r"\s+", lambda gap: _gap(gap[0]), text)
    return text.strip() + "\n"


def _gap(space: str) -> str:
    if "\f" in space:
        return "\n\n"
    return "\n" if "\v" in space else space.lstrip(" ") if space.strip(" ") else space
