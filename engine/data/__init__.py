"""Tables in, arrays out: reading, column roles, splitting and encoding. The engine's only pandas."""
