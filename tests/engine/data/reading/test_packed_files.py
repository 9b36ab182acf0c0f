"""Archives, Parquet and JSON give the table that the same CSV gives, within the limits."""

import bz2
import gzip
import io
import lzma
import zipfile

import pandas as pd
import pytest

from engine import InputError, ReadOptions, read_table
from engine.data.reading import archives, records

FRAME = pd.DataFrame({"이름": ["a, b", None, '#c "d"'], "2024": [1.234, None, -5], "n": [3, 4, 5]})
CSV = FRAME.to_csv(index=False).encode()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook():
    FRAME.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


def read(content, **options):
    return read_table(io.BytesIO(content), ReadOptions(**options))


FORMS = {
    "gzip": lambda: gzip.compress(CSV),
    "bz2": lambda: bz2.compress(CSV),
    "xz": lambda: lzma.compress(CSV),
    "zip": lambda: zipped({"data/a.csv": CSV, "__MACOSX/data/._a.csv": b"\0", "README.txt": b"word " * 99}),
    "zipped workbook": lambda: zipped({"a.xlsx": workbook()}),
    "parquet": lambda: FRAME.set_axis([7, 3, 9]).to_parquet(),
    "parquet categories": lambda: FRAME.astype({"이름": "category", "n": "category"}).to_parquet(),
    "json": lambda: FRAME.to_json(orient="records", indent=2).encode(),
    "json lines": lambda: gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "json in an object": lambda: FRAME.to_json(orient="table", index=False).encode(),
    "json by column": lambda: FRAME.to_json().encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_same_table(form):
    table = read(content := FORMS[form]())
    pd.testing.assert_frame_equal(table.frame, FRAME)
    pd.testing.assert_frame_equal(read(content, **vars(table.options)).frame, FRAME)


def test_tables_in_a_zip_are_its_sheets_and_the_training_table_comes_first():
    content = zipped({"test.csv": b"a\n" + b"1\n" * 99, "train.csv": CSV, "empty.csv": b""})
    table = read(content)
    assert (table.options.sheet, table.sheets) == ("train.csv", ("test.csv", "train.csv", "empty.csv"))
    assert len(read(content, sheet="test.csv").frame) == 99
    with pytest.raises(InputError, match="Choose another"):
        read(content, sheet="empty.csv")
    with pytest.raises(InputError, match="holds no CSV"):
        read(zipped({"cat.png": b""}))


def test_groups_in_json_become_columns():
    assert list(read(b'[{"size": {"w": 1, "h": 2}, "y": 3}]').frame) == ["size.w", "size.h", "y"]


@pytest.mark.parametrize(
    "pack",
    [
        lambda frame: gzip.compress(frame.to_csv().encode()),
        lambda frame: zipped({"a.csv": frame.to_csv()}),
        pd.DataFrame.to_parquet,
    ],
)
def test_unpacked_size_is_limited(monkeypatch, pack):
    content = pack(pd.DataFrame({"a": ["x" * 100] * 1000}))
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(InputError, match="Once unpacked"):
        read(content)


def test_json_size_is_limited(monkeypatch):
    monkeypatch.setattr(records, "MAX_JSON_BYTES", 10)
    with pytest.raises(InputError, match="JSON file may be at most"):
        read(FORMS["json"]())
