import streamlit as st

from ui import server

app = st.App("ui/shell.py", routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
