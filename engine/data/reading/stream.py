"""pandas takes every # for a comment, even in #ff0000 or #N/A. So lines that are no rows are emptied here."""

import io
import re
from collections import Counter
from typing import TYPE_CHECKING, TextIO

from .layout import is_comment
from .options import WIDE_SPACES
from .text import BLOCK, records, unpadded, wide_spaces_to_tabs

if TYPE_CHECKING:
    from .body import Body


class Stream(io.TextIOBase):
    """Hands on text in blocks of whole lines, and counts what goes by."""

    def __init__(self, text: TextIO, body: Body) -> None:
        self.text, self.body = text, body
        self.emptied: Counter[str] = Counter()  # By the code of the note that reports them.
        self.first_comment = ""
        self.quoted = False

    def read(self, size: int | None = -1) -> str:
        block = (self.text.read(BLOCK) + self.text.readline()).removesuffix("\x1a")
        if "\0" in block:
            block = block.replace("\0", "")
        if self.body.header_line and self.body.header_line in block:
            block, count = re.subn(f"(?m)^\ufeff?{re.escape(self.body.header_line)}", "\n", block)
            self.emptied["reading.repeated_header"] += count
        if self.body.skip_comments and ("#" in block or "`" in block):
            block = self._without_comments(block)
        if self.body.padded:
            block = unpadded(block)
        self.quoted ^= '"' in block and block.count('"') % 2 == 1
        return wide_spaces_to_tabs(block) if self.body.separator == WIDE_SPACES else block

    def _without_comments(self, block: str) -> str:
        quoted, checked = self.quoted, 0

        def replace(line: re.Match[str]) -> str:
            nonlocal quoted, checked
            quoted ^= block.count('"', checked, line.start()) % 2 == 1
            checked = line.start()
            row = next(records([line[0]], self.body.separator))[0]
            if quoted or not is_comment(row, self.body.width, self.body.separator, self.body.every_row):
                return line[0]
            checked = line.end()
            self.emptied["reading.comments"] += 1
            self.first_comment = self.first_comment or line[0]
            return ""

        return re.sub(r"(?m)^ *(?:#|```).*", replace, block)
