"""A page as a tree of plain data, which static/patch.js builds. Text is never parsed as HTML, so it stays text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

_MARKS = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>.+?)`|(?P<marks>\*\*?)(?=\S)(?P<marked>(?:\\.|.)+?)(?P=marks)", re.S
)
_ESCAPED = re.compile(r"\\(.)", re.S)


class Node(NamedTuple):
    tag: str
    attributes: dict[str, Any]
    children: list[Node | str]


type Content = Node | str | Iterable[Content] | None


def node(tag: str, *content: Content, **attributes: Any) -> Node:
    """`tag` may name classes, as in "p.note". An attribute that is None or False is left out."""
    tag, *classes = tag.split(".")
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    named["class"] = " ".join(classes) or None
    kept = {name: value for name, value in named.items() if value is not None and value is not False}
    return Node(tag, kept, list(_flat(content)))


def _flat(content: Content) -> Iterator[Node | str]:
    if isinstance(content, Node | str):
        yield content
    else:
        for part in content or ():
            yield from _flat(part)


def literal(text: str) -> str:
    """Text that `inline` shows exactly as written."""
    return re.sub(r"[\\*`-]", r"\\\g<0>", " ".join(text.split()))


def inline(markdown: str) -> list[Node | str]:
    """The catalogue's Markdown: **bold**, *italic* and `code`."""
    parts: list[Node | str] = []
    done = 0
    for found in _MARKS.finditer(markdown):
        parts.append(markdown[done : found.start()])
        if found["marks"]:
            parts.append(node("strong" if found["marks"] == "**" else "em", inline(found["marked"])))
        else:
            parts.append(found["escaped"] or node("code", _ESCAPED.sub(r"\1", found["code"])))
        done = found.end()
    return [part for part in (*parts, markdown[done:]) if part]
