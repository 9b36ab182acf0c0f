"""One step by hand, as plain data. The formulas are written here, but every result is the core's own number."""
