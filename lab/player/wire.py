"""A batch of frames as bytes: a JSON header, then raw arrays. Raw floats keep NaN and Inf, which JSON cannot."""

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class PerFrame:
    """An array whose first axis is the batch's frames. A plain array is the same in every frame."""

    array: np.ndarray


def pack(message: dict[str, Any]) -> bytes:
    """static/wire.js is the other half."""
    body = bytearray()

    def place(value: np.ndarray | PerFrame) -> dict[str, Any]:
        array = value.array if isinstance(value, PerFrame) else value
        is_bytes = array.dtype == np.uint8
        if not is_bytes and array.dtype != np.float32:
            array = array.astype(np.float64, copy=False)
        body.extend(bytes(-len(body) % 8))
        entry = {"offset": len(body), "length": array.size, "bytes": array.itemsize}
        body.extend(array.tobytes())
        return {"$array": entry | {"frames": len(array) if isinstance(value, PerFrame) else 0}}

    header = json.dumps(
        message, default=place, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    ).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join((struct.pack("<I", len(header)), header, body))


def unpack(packed: bytes) -> dict[str, Any]:
    """For clients written in Python. An array that varies by frame comes back as frames x values."""
    (length,) = struct.unpack_from("<I", packed)

    def restore(entry: dict[str, Any]) -> Any:
        if (at := entry.get("$array")) is None:
            return entry
        dtype = {1: np.uint8, 4: np.float32, 8: np.float64}[at["bytes"]]
        array: np.ndarray = np.frombuffer(packed, dtype, at["length"], 4 + length + at["offset"])
        return array.reshape(at["frames"], -1) if at["frames"] else array

    return json.loads(packed[4 : 4 + length], object_hook=restore)
