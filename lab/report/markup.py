"""The report's HTML. MarkupSafe escapes all text that was not made here, so a user's words cannot become markup."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup


def tag(name: str, /, *children: str, kind: str = "") -> Markup:
    """`kind` is its CSS class."""
    attribute = Markup(' class="{}"').format(kind) if kind else ""
    return Markup("<{0}{1}>{2}</{0}>").format(name, attribute, joined(children))


def joined(parts: Iterable[str]) -> Markup:
    return Markup().join(parts)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """The first cell of a row is its name."""
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in header))) if any(header) else ""
    body = (tag("tr", tag("th", name), *(tag("td", cell) for cell in cells)) for name, *cells in rows)
    return tag("div", tag("table", head, tag("tbody", *body)), kind="table")
