"""How large a table may be. Each limit is checked before the memory that it protects is taken."""

MAX_FILE_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000
MAX_INPUTS = 2_000
