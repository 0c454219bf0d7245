"""HTML that is escaped unless it was built here."""

import html

from .wording import visible

Value = str | int | float | None


class Html(str):
    """Text that is already markup."""


def escape(text: str) -> Html:
    if isinstance(text, Html):
        return text
    # Braces too: a page may be published through a site generator that fills in {{templates}}.
    return Html(html.escape(visible(text)).replace("{", "&#123;").replace("}", "&#125;"))


def start_tag(tag: str, **attributes: Value) -> Html:
    """Write `class_` and `data_link` as `class` and `data-link`; leave out None."""
    pairs = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Html(f"<{tag}{pairs}>")


def element(tag: str, *children: str, **attributes: Value) -> Html:
    return Html(f"{start_tag(tag, **attributes)}{''.join(map(escape, children))}</{tag}>")
