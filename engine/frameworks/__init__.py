"""Your own code, both ways: a run as a program in NumPy, PyTorch or Keras, and their models brought in."""
