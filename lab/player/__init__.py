"""The live player: Python trains and sends frames, and the browser draws them."""
