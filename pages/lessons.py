import streamlit as st

from ui.lessons import contents, place, screen

with st.container(key="status"):
    here = place.current()
if here:
    screen.draw(here)
else:
    contents.draw()
