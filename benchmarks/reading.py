"""Time and memory of read_table beside pd.read_csv, and how fast the limits refuse.

Run as `python -m benchmarks.reading`. Each read has a fresh process. Memory is the growth of its peak
over what the imports took, read from /proc, so this needs Linux.
"""

import gzip
import multiprocessing
import re
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from engine.data.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES
from engine.data.reading import read_table
from engine.messages import InputError

REPEATS = 3
BLOCK_ROWS = 20_000


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def read_once(path: Path, ours: bool) -> tuple[float, float]:
    before, start = peak_megabytes(), time.perf_counter()
    # As an upload is read. Given a path, pandas may use several cores.
    with suppress(InputError), open(path, "rb") as file:
        read_table(file) if ours else pd.read_csv(file)
    return time.perf_counter() - start, peak_megabytes() - before


def measure(path: Path, ours: bool = True) -> tuple[float, float]:
    """The best seconds and megabytes of a few reads."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        seconds, megabytes = zip(*pool.map(read_once, [path] * REPEATS, [ours] * REPEATS), strict=True)
    return min(seconds), min(megabytes)


def write(path: Path, frame: pd.DataFrame, megabytes: int, separator: str = ",", title: str = "") -> Path:
    header, _, rows = frame.to_csv(index=False, sep=separator).partition("\n")
    path.write_text(f"{title}{header}\n{rows * round(megabytes * 1e6 / len(rows))}", encoding="utf-8")
    return path


def compare_reads(folder: Path) -> None:
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(0, 2000, (BLOCK_ROWS, 10)).round(3)).add_prefix("x")
    mixed = numbers.assign(
        kind=random.choice(["cat", "dog", "bird"], BLOCK_ROWS),
        name=[f"Kim, {number}" for number in range(BLOCK_ROWS)],
        age=random.choice(["31", "47", "NA"], BLOCK_ROWS),
    )
    for name, frame in {"numbers": numbers, "numbers, text and gaps": mixed}.items():
        path = write(folder / "clean.csv", frame, 50)
        (seconds, memory), (their_seconds, their_memory) = measure(path), measure(path, ours=False)
        print(
            f"50 MB of {name}: {seconds:.2f} s, {seconds / their_seconds:.2f}x pandas (target 2x);", end=" "
        )
        print(f"{memory:.0f} MB, {memory / their_memory:.2f}x pandas (target 1.5x)")

    small, large = (measure(write(folder / "clean.csv", numbers, size))[0] for size in (9, 90))
    print(f"Ten times the rows: {large / small:.1f}x the time")

    messy = numbers.map(lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")))
    messy.iloc[-1, 0] = "unknown"
    seconds, memory = measure(write(folder / "messy.csv", messy, 50, ";", "Prices\n\n"))
    print(f"50 MB with every cell like -1.234,50 €: {seconds:.2f} s, {memory:.0f} MB")


def time_refusals(folder: Path) -> None:
    with open(folder / "too many bytes", "wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    (folder / "too many rows").write_text("a,b\n" + f"{'1' * 48},{'2' * 48}\n" * (MAX_ROWS + 1))
    (folder / "too many cells").write_text(("1," * 99 + "1\n") * 1_000_001)
    with zipfile.ZipFile(folder / "too large unpacked", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b"")
        archive.writestr("xl/worksheets/sheet1.xml", b" " * (MAX_UNPACKED_BYTES + 1))
    (folder / "too large a gzip").write_bytes(gzip.compress(b"1,2\n" * (MAX_UNPACKED_BYTES // 4 + 1), 1))
    book = openpyxl.Workbook()
    book.worksheets[0]["A1"] = book.worksheets[0]["XFD1048576"] = 1
    book.save(folder / "too far a corner")
    for path in sorted(folder.glob("too *")):
        try:
            read_table(path)
        except InputError as error:
            seconds, memory = measure(path)
            print(f"{path.name}: {error.code} in {seconds:.2f} s (target 2 s), {memory:.0f} MB")
        else:
            print(f"{path.name}: NOT REFUSED")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare_reads(Path(scratch))
        time_refusals(Path(scratch))
