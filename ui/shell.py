"""The script that Streamlit runs for every page: the frame around it, and then the page."""

import streamlit as st

from ui import header, navigation, state

st.set_page_config("Descent Lab", ":material/trending_down:", layout="wide")
page = st.navigation(list(navigation.pages().values()), position="hidden")
header.draw(page)
# A reserved place: an element that came and went above the player would remount it.
with st.container(key="messages"):
    state.show_messages()
page.run()
