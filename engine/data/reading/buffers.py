"""Rows are parsed in chunks. Numbers go straight to their place, since joining pieces would hold a table twice."""

import numpy as np
import pandas as pd


class TextBuffer:
    """Arrow joins its pieces without a copy."""

    def __init__(self) -> None:
        self.pieces: list[pd.Series] = []

    def add(self, piece: pd.Series) -> None:
        self.pieces.append(piece)

    def whole(self) -> pd.Series | None:
        return pd.concat(self.pieces, ignore_index=True)


class NumberBuffer:
    def __init__(self, expected_rows: int) -> None:
        self.values, self.filled, self.is_plain = np.empty(expected_rows, np.int64), 0, True

    def add(self, piece: pd.Series) -> None:
        self.is_plain &= piece.dtype.kind in "if"
        if not self.is_plain:
            return
        values, start = piece.to_numpy(), self.filled
        self.filled += len(values)
        dtype = np.result_type(self.values, values)
        if self.filled > len(self.values) or dtype != self.values.dtype:
            room = len(self.values) if self.filled <= len(self.values) else 2 * self.filled
            self.values, earlier = np.empty(room, dtype), self.values
            self.values[:start] = earlier[:start]
        self.values[start : self.filled] = values

    def whole(self) -> pd.Series | None:
        """None if some cell was no plain number."""
        return pd.Series(self.values[: self.filled], copy=False) if self.is_plain else None
