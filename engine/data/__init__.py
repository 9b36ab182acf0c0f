"""Tables in, arrays out: reading, column roles, splitting and encoding.

Only `reading/`, `frames.py`, `columns.py` and `suggestions.py` need pandas. Nothing imports them until it is
handed a file or a frame, so that all the rest runs where there is none.
"""
