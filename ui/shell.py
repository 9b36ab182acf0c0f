"""The script that Streamlit runs for every page: the frame around it, and then the page."""

import streamlit as st

from lab import address
from ui import framing, header, navigation, state
from ui.datapage import tasks, waiting
from ui.visitors import visitor

# Drawn here, because Streamlit fetches its own icons for a tab from another host.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#1f7fd0" stroke-width="3">
<path d="M2 3Q12 36 22 3"/><circle cx="12" cy="13" r="3.5" fill="#e69f00" stroke="none"/></svg>"""

st.set_page_config("Descent Lab", ICON, layout="wide")
pages = navigation.pages()
page = st.navigation(list(pages.values()), position="hidden")
address.arrive(visitor(), page.url_path or address.PAGES[0], state.query())
header.draw(pages)
# A reserved place: an element that came and went above the player would remount it.
with st.container(key="messages"):
    tasks.carry_out()
    waiting.draw(on_data_page=page.url_path == "data")
    state.show_messages()
framing.check()
page.run()
