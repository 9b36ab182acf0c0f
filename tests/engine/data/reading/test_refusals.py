"""Bad input and input past a limit get a message that names the cause."""

import io

import pytest

from engine.data.reading import ReadOptions, form, read_table, table
from engine.messages import InputError


def refusal(source, **options):
    with pytest.raises(InputError) as caught:
        read_table(io.BytesIO(source) if isinstance(source, bytes) else source, ReadOptions(**options))
    assert str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("content", "options", "code"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"a,b\n", {}, "no_rows"),
        (b"a,b\n1,2\n", {"skip_rows": 9}, "no_rows"),
        (bytes(range(256)) * 9, {}, "not_text"),
        (b"<html><table>", {}, "other_format"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\x81\xff", {}, "other_format"),
        (b"\x89PNG\r\n\x1a\n\0\0", {}, "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", {}, "picture"),
        (b"% a, b\n% 1, 2\n\n@RELATION pima\n@data\n1,2\n", {}, "arff"),
        (b"7z\xbc\xaf\x27\x1c", {}, "other_archive"),
        (b"\x1f\x8b and no more", {}, "bad_archive"),
        (b"PAR1\x15 and no more", {}, "bad_records"),
        (b'[{"a": 1}, 2]', {}, "bad_records"),
        (b'[{"a": 1},', {}, "bad_records"),
        (b'[{"a": [1, 2]}]', {}, "nested"),
        (b"1,2\n3,4\n", {"names": ("a",)}, "names_do_not_fit"),
        (b"PK\x03\x04 and no more", {}, "bad_archive"),
        (b"\xd0\xcf\x11\xe0 and no more", {}, "bad_workbook"),
        (b'a,b\n1,"x\n2,y\n', {}, "open_quote"),
        (b"a,b\n\xe9,1\n", {"encoding": "utf-8"}, "wrong_encoding"),
        (b"a,b\n1,2\n", {"encoding": "zip"}, "unknown_encoding"),
        (b"1," * 20_000, {}, "too_many_columns"),
        (io.StringIO("a,b"), {}, "not_a_file"),
        ("no such file.csv", {}, "cannot_open"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cause_is_named(content, options, code):
    assert refusal(content, **options).code == f"reading.{code}"


def test_bad_option_is_refused_by_name():
    with pytest.raises(InputError, match="separator"):
        ReadOptions(separator="ab")


@pytest.mark.parametrize("rows_before", [1, 500])
@pytest.mark.parametrize("row", [b"3,4,5\n", b"3,4,5,6,7\n"])
def test_long_row_is_named_by_its_line(rows_before, row):
    error = refusal(b"a,b\n" + b"1,2\n" * rows_before + row + b"1,2\n")
    assert (error.code, error.values["line"]) == ("reading.long_row", rows_before + 2)


@pytest.mark.parametrize(
    ("module", "limit", "size", "code"),
    [
        (form, "MAX_ROWS", 3, "too_many_rows"),
        (form, "MAX_CELLS", 6, "too_many_rows"),
        (table, "MAX_FILE_BYTES", 16, "file_too_large"),
    ],
)
def test_limit_is_exact(monkeypatch, module, limit, size, code):
    content = b"a,b\n1,2\n3,4\n5,6\n"
    monkeypatch.setattr(module, limit, size)
    assert read_table(io.BytesIO(content)).frame.shape == (3, 2)
    monkeypatch.setattr(module, limit, size - 1)
    assert refusal(content).code == f"reading.{code}"
