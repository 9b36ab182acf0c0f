"""HTML in which text is escaped unless it was made here, so that a user's words cannot become markup."""

import html
from collections.abc import Iterable, Sequence


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, /, *children: str, kind: str = "") -> Html:
    """`kind` is its CSS class."""
    opening = f'{name} class="{kind}"' if kind else name
    return Html(f"<{opening}>{joined(children)}</{name}>")


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else html.escape(part) for part in parts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """The first cell of a row is its name."""
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in header))) if any(header) else Html()
    body = (tag("tr", tag("th", name), *(tag("td", cell) for cell in cells)) for name, *cells in rows)
    return tag("div", tag("table", head, tag("tbody", *body)), kind="table")
