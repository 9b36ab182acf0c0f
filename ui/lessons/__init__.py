"""Guided lessons. A lesson is data, and one renderer draws them all."""
