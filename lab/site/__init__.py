"""The static site. Under Pyodide, this lays out what the rest of `lab` decides, and static/ puts it on the page."""
