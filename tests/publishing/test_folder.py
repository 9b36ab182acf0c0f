import json

import pytest

from engine import InputError
from publishing import folder


def listing(place):
    return {
        file.relative_to(place).as_posix(): file.read_bytes() for file in place.rglob("*") if file.is_file()
    }


def test_missing_parents_are_made_and_a_second_site_replaces_only_the_first(tmp_path):
    site = tmp_path / "new" / "site"
    folder.write(site, {"index.html": b"1", "tables/old.npz": b"private again"})
    (site / "CNAME").write_text("course.example")
    folder.write(site, {"index.html": b"2"})
    assert listing(site).keys() == {"index.html", "CNAME", folder.MARKER}
    assert (site / "index.html").read_bytes() == b"2" and not (site / "tables").exists()


@pytest.mark.parametrize(
    "files",
    [
        {"thesis.txt": "mine"},
        {"index.html": "mine", folder.MARKER: "not JSON"},
        {folder.MARKER: json.dumps({"version": 1, "files": ["../beside.txt"]})},
        {folder.MARKER: json.dumps({"version": 2, "files": []})},
    ],
)
def test_a_folder_that_the_command_did_not_make_is_left_alone(tmp_path, files):
    (site := tmp_path / "site").mkdir()
    for name, text in (files | {"../beside.txt": "mine"}).items():
        (site / name).write_text(text)
    before = listing(tmp_path)
    with pytest.raises(InputError, match="left alone"):
        folder.write(site, {"index.html": b""})
    assert listing(tmp_path) == before


def test_a_site_with_a_list_of_version_1_stays_ours(tmp_path):
    (tmp_path / "descent-lab-site.json").write_text('{"version": 1, "files": ["index.html"]}')
    assert folder.own_files(tmp_path) == {"index.html"}


def test_a_file_that_was_added_to_a_site_is_not_overwritten(tmp_path):
    folder.write(tmp_path, {"index.html": b"1"})
    (tmp_path / "licences.txt").write_text("mine")
    before = listing(tmp_path)
    with pytest.raises(InputError, match=r"licences\.txt was not written by this command"):
        folder.write(tmp_path, {"index.html": b"2", "licences.txt": b""})
    assert listing(tmp_path) == before


@pytest.mark.parametrize("name", ["file", "file/site"])
def test_a_file_is_no_place_for_a_site(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is a file"):
        folder.own_files(tmp_path / name)
