"""The formats that users keep: links and saved files. The app and Python write the same ones."""
