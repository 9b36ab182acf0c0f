"""The pages, and the ways between them. The experiment travels along in the query."""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from lab.address import PAGES

from .text import plain
from .visitors import visitor

_FOLDER = Path(__file__).parent.parent / "pages"


def pages() -> dict[str, st.Page]:
    return {name: page(name) for name in PAGES}


def page(name: str) -> st.Page:
    title = plain("ui.page_title", page=plain(f"ui.page.{name}"))
    return st.Page(_FOLDER / f"{name}.py", title=title, url_path=name, default=name == PAGES[0])


def go(name: str, query: Mapping[str, str]) -> None:
    """Open a page with this query, usually from `state.query_for`."""
    st.switch_page(page(name), query_params=visitor().heading_to(query))


def address() -> str:
    """This page's address as the browser sees it, without its query. Behind a proxy, the first page needs its slash."""
    return (st.context.url or "") + "/" * (visitor().page == PAGES[0])
