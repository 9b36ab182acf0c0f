"""Inside another site's frame, Streamlit's protection against forged requests refuses every upload.

The protection stays on. The visitor gets the same experiment in a tab of its own instead.
"""

import streamlit as st

from lab.sharing import link_to

from . import components, internals, navigation, state
from .text import t


def check() -> None:
    """Some hosts keep cookies from the app, so only the browser can tell for sure that it has none."""
    lacks_cookie = (
        st.get_option("server.enableXsrfProtection") and internals.XSRF_COOKIE not in st.context.cookies
    )
    if lacks_cookie:
        components.mount(
            "framed",
            "framed",
            {"cookie": internals.XSRF_COOKIE, "known": blocks_uploads()},
            blocked=_remember,
        )


def _remember() -> None:
    st.session_state.uploads_blocked = True


def blocks_uploads() -> bool:
    return "uploads_blocked" in st.session_state


def new_tab_button() -> None:
    st.link_button(
        t("sharing.framed.upload"),
        link_to(navigation.address(), state.query()),
        help=t("sharing.framed.why"),
        icon=":material/open_in_new:",
    )
