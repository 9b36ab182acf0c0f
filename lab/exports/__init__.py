"""The files that a visitor takes away. They are made outside any page, so nothing here touches Streamlit."""
