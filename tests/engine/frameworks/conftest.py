import os

# The backend that scripts/test installs.
os.environ.setdefault("KERAS_BACKEND", "torch")
os.environ.setdefault("KERAS_X64_MODE", "explicit_x64")
