"""Runs as Plotly figures, and the marks that move over them."""
