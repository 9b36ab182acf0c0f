"""The strip at the top of every page: the pages, the language and the projector view."""

from functools import cache
from pathlib import Path

import streamlit as st

from lab import address
from lab.presentation import LANGUAGES

from . import state
from .controls import widgets
from .text import language, plain, t
from .visitors import visitor

_STYLES = Path(__file__).parent / "styles"


@cache
def _styles(projector: bool) -> str:
    sheets = [file for file in sorted(_STYLES.glob("*.css")) if projector or file.stem != "projector"]
    return "".join(file.read_text(encoding="utf-8") for file in sheets)


def draw(pages: dict[str, st.Page]) -> None:
    projector, here = state.is_projector(), visitor().page
    words = f"--upload-word:'{plain('ui.upload.button')}';--no-results:'{plain('controls.no_results')}'"
    st.html(f"<style>{_styles(projector)}:root{{{words}}}</style>")
    with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(":primary[:material/trending_down:] **Descent Lab**", width="content")
        for name, page in pages.items():
            with st.container(key=f"nav-{name}{'-current' * (name == here)}", width="content"):
                st.page_link(
                    page,
                    label=t(f"ui.page.{name}"),
                    query_params=address.to_page(visitor(), state.query(), name),
                )
        st.space("stretch")
        st.button(
            t("ui.projector.leave" if projector else "ui.projector.enter"),
            icon=":material/fullscreen_exit:" if projector else ":material/present_to_all:",
            type="tertiary",
            key="projector",
            on_click=lambda: state.set_parameters(view=None if projector else "projector"),
        )
        widgets.bound(
            st.segmented_control,
            t("ui.language"),
            "lang",
            language(),
            lambda code: state.set_parameters(lang=code),
            options=list(LANGUAGES),
            format_func=LANGUAGES.get,
            required=True,
            label_visibility="collapsed",
        )
