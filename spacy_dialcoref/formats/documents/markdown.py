"""Markdown, with each line where it was in the file."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from . import BULLET, EMPHASIS, HEADING, QUOTATION

# Front matter, or a line that opens with emphasis or an image.
LOOKS_LIKE_MARKDOWN = re.compile(
    r"\A\s*---\n\w+:|^(?:[-*>] )?"
    r"(?:!\[|(\*\*|__)[^\s*_].{0,80}?\1|([*_])\w[^*_\n]{0,80}(?::\2|\2:))",
    re.MULTILINE,
)
# Other words in angle brackets are text, such as a nickname on IRC.
_TAG = re.compile(
    r"<!--|</?(?:(?P<emphasis>b|strong|em|i|cite)|a|audio|br|center|details|div|font|h\d|hr|iframe"
    r"|img|li|p|small|source|span|su[bp]|summary|time|u|ul|video)[\s/>]"
)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Each of these rules would swallow a turn: an indented one, `[Mara]: Hi`, or one above a rule.
    unwanted = ["code", "reference", "lheading", "html_block"]
    return MarkdownIt().use(front_matter_plugin).disable(unwanted)


def markdown_text(text: str) -> str:
    body = text.lstrip("\n")
    written = body.split("\n")
    lines, bullet, depth, item = [""] * len(written), "", 0, 0
    for token in _parser().parse(body):
        start, end = token.map or (0, 0)
        depth += token.nesting * token.type.startswith("blockquote")
        if token.type == "heading_open":
            bullet = HEADING
        elif token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} " if token.info else BULLET
            item = start
        elif token.type == "list_item_close":
            # An answer like "3." is an empty item.
            lines[item], bullet = lines[item] or bullet.strip(BULLET), ""
        elif token.type in ("fence", "hr"):
            lines[start:end] = written[start:end]
        elif token.type == "front_matter" and not re.match(r"\s*[a-z#][\w -]*:", token.content):
            # Two rules with turns between them.
            return markdown_text(text.replace("---", "***", 1))
        elif token.type == "inline":
            for index, line in enumerate("".join(_words(token.children)).split("\n"), start):
                lines[min(index, end - 1)] += QUOTATION * bool(depth) + bullet + line
                bullet = ""
    return text[: len(text) - len(body)] + "\n".join(lines).replace("\r", "\n")


def _words(tokens: list[Any]) -> Iterator[str]:
    for token in tokens:
        if token.type.endswith("break"):
            yield "\n"
        elif token.tag in ("em", "strong"):
            yield EMPHASIS
        elif token.type == "html_inline" and (tag := _TAG.match(token.content)):
            yield EMPHASIS if tag["emphasis"] else "\r" * token.content.startswith("<br")
        elif token.type != "image":
            yield token.content
