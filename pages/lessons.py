import streamlit as st

from lab.lessons.place import locate
from ui import state
from ui.lessons import contents, hand_in, screen, teachers
from ui.text import say
from ui.visitors import visitor

teachers.serve_folder()
hand_in.restore()
with st.container(key="status"):
    here, problems = locate(visitor(), state.query())
    for problem in problems:
        st.warning(say(problem))
    is_open = here is not None and teachers.is_sound(here.lesson)
with st.container(key="lessons"):
    if here and is_open:
        screen.draw(here)
    else:
        contents.draw()
hand_in.keep()
