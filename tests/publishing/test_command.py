"""All that can go wrong before the site is built, with stand-ins for Node.js and npm."""

import hashlib
import sys

import pytest

from engine import Dataset, Experiment, Settings, Upload
from engine.experiment import digest_of
from engine.stored import saved
from engine.work import finish
from publishing import command, fetching, tables

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are POSIX scripts")
ROWS = b"hours,name,score\n" + b"".join(
    b"%d,Student %d,%d\n" % (x % 9, x, 5 * (x % 9) + x % 4) for x in range(40)
)


@pytest.fixture
def tools(tmp_path, monkeypatch):
    (programs := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("DESCENT_LAB_LESSONS", raising=False)

    def install(**scripts):
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)

    return install


@pytest.fixture
def refused(tmp_path, capsys):
    def run(*options):
        assert command.main([str(tmp_path / "site"), *map(str, options)]) == 1
        assert not (tmp_path / "site").exists()
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("scripts", "words"),
    [
        ({}, "needs node, which was not found"),
        ({"node": ""}, "needs npm, which was not found"),
        (
            {"node": "", "npm": "echo offline >&2; exit 1"},
            "could not be fetched. Check your connection. The tool said:\noffline",
        ),
        ({"node": "", "npm": 'echo other > "$4/package.tgz"'}, "does not have the expected hash"),
    ],
)
def test_a_missing_tool_or_a_bad_download_is_named(tools, refused, scripts, words):
    tools(**scripts)
    assert words in refused()
    assert not fetching.cache_folder().exists()


def test_a_download_is_kept_and_checked_again(tools, monkeypatch):
    pin = fetching.Pin("package", "1", hashlib.sha256(b"good\n").hexdigest())
    monkeypatch.setattr(fetching, "FROM_NPM", (pin,))
    tools(npm='echo good > "$4/package.tgz"')
    assert fetching.fetch(pin) == fetching.kept(pin) == b"good\n"
    (fetching.cache_folder() / pin.sha256).write_text("damaged")
    assert fetching.kept(pin) is None and fetching.fetch(pin) == b"good\n"


def test_a_teacher_is_told_what_becomes_public_and_may_decline(tools, refused, tmp_path, monkeypatch):
    tools(node="", npm="exit 1")
    (table := tmp_path / "class.csv").write_bytes(ROWS)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "")
    said = refused("--table", table)
    assert (
        "become PUBLIC" in said and "class.csv: 40 rows" in said and "predicting score from hours\n" in said
    )
    assert "Nothing was written" in said and "Getting" not in said


def test_a_column_that_is_left_out_is_not_published(tmp_path):
    source = Upload("class.csv", digest_of(ROWS), ("score",), "regression", left_out=("name",))
    contents = saved.Saved([Experiment(source, Settings(steps=77))], {source.digest: ROWS})
    (file := tmp_path / "run.descentlab").write_bytes(finish(saved.packing(contents)))
    table = tables.read(file)
    assert b"Student" not in table.content and table.stored.experiment.settings.steps == 77
    assert list(Dataset.from_bytes(table.content).inputs) == ["hours"]


@pytest.mark.parametrize(
    ("option", "name", "content", "words"),
    [
        ("--table", "empty.csv", b"", "The table empty.csv cannot be published."),
        ("--table", "one.csv", b"x,y\n1,2\n", "The table one.csv cannot be published."),
        ("--table", "gone.csv", None, "gone.csv cannot be used: No such file"),
        ("--lessons", "gone", None, "is not a folder with lesson files"),
        ("--lessons", "own/a.toml", b"version = 1\nslug = 'a'", "a.toml: "),
        ("--app", "localhost", None, "starts with https://"),
    ],
)
def test_a_bad_option_is_named(tools, refused, tmp_path, option, name, content, words):
    tools(node="", npm="exit 1")
    if content is not None:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert words in refused(option, tmp_path / name.partition("/")[0])
