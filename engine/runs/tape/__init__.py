"""Plain NumPy spends most of a small step on starting calls and making arrays. A tape does that work once.

The core runs one step on stand-ins, which compute nothing and only note each call. Replaying that flat list is the
same arithmetic. Every speed trick of a step is in this folder: read stand_ins.py, recording.py and then replay.py.

A tape freezes Python's numbers and branches. Whatever changes between steps must be an array that it was given,
an input, or a function of its step number.
"""
