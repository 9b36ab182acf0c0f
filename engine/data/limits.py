"""How large a table may be. Each limit is checked before the memory that it protects is taken."""

MAX_FILE_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000
MAX_INPUTS = 2_000
# Room for targets and ids. Any more could only be refused for their inputs, after the wait to parse them.
MAX_COLUMNS = MAX_INPUTS + 200
# A workbook is compressed, and a sheet is held as one full rectangle, so a tiny file can stand for a huge one.
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_SHEET_CELLS = 10_000_000
