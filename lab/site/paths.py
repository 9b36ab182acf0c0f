"""Where each page lies within the site. A host sends the app's /lessons on to /lessons/, with its query."""

from urllib.parse import urlencode

from ..address import PAGES
from ..presentation import Query


def path(page: str) -> str:
    return "" if page == PAGES[0] else f"{page}/"


def link(page: str, query: Query) -> str:
    """Relative to the site's own address."""
    return f"./{path(page)}?{urlencode(query, safe=':,')}".removesuffix("?")
