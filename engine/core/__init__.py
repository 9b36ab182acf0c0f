"""Gradient descent as a textbook has it, in plain NumPy. Start at descent.py."""
