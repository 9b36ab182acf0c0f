"""Widgets that are drawn from the URL, and that edit it."""
