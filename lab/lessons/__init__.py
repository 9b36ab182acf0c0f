"""Guided lessons. A lesson is data."""
