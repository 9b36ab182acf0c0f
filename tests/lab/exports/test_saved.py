"""A saved file opens again to the same run, and a bad one changes nothing."""

import io
import json
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Experiment, InputError
from engine.stored import links, saved
from engine.work import finish
from lab import sharing
from ui import visitors

SAMPLE = (Path(__file__).parents[2] / "samples" / "race-v1.descentlab").read_bytes()


def packed(experiments, files=None):
    return finish(saved.packing(saved.Saved(experiments, files or {})))


def altered(change=lambda manifest: None, data=None, method=zipfile.ZIP_DEFLATED):
    """The sample, with its manifest changed in place, or with other data."""
    source, result = zipfile.ZipFile(io.BytesIO(SAMPLE)), io.BytesIO()
    manifest, name = json.loads(source.read(saved.MANIFEST)), source.namelist()[1]
    change(manifest)
    with zipfile.ZipFile(result, "w", method) as archive:
        archive.writestr(saved.MANIFEST, json.dumps(manifest))
        archive.writestr(name, data or source.read(name))
    return result.getvalue()


def refusal(content):
    with pytest.raises(InputError) as caught:
        saved.unpack(content)
    return caught.value


def test_a_run_and_a_race_come_back_with_their_files(hostile):
    experiment, files = hostile
    race = [experiment, experiment.changed(optimizer="adam")]
    assert saved.unpack(packed(race, files)) == saved.Saved(race, files)
    lab = [Experiment.starting("lab_softmax")]
    assert saved.unpack(packed(lab)) == saved.Saved(lab, {})


def test_remedies_in_the_data_are_carried_in_links_and_saved_files(hostile):
    upload, files = hostile
    change = engine.DataChange(gaps=(("a, b", -9999), ("kind", "-9999"), ("kind", "?")), drop_repeats=True)
    for plain, own_files in ((upload, files), (Experiment.starting("iris"), {})):
        mended = Experiment(change.applied_to(plain.source), plain.settings)
        assert links.from_query(links.to_query(mended)) == (mended, [])
        assert saved.unpack(packed([mended], own_files)).experiments == [mended]


def test_the_kept_sample_still_gives_its_runs():
    contents = saved.unpack(SAMPLE)
    first, second = contents.experiments
    assert (first.settings.rate_changes, second.settings.normalization) == (((5, 0.2),), "minmax")
    table = engine.read_table(io.BytesIO(contents.files[first.source.digest]), first.source.reading)
    run = engine.train(first.source.load(table), first.settings)
    # The table follows this rule exactly.
    assert engine.equation(run) == ["rent = 12·area + 150"]
    assert np.isclose(run.cost[0], 1)


def test_it_is_known_by_its_name_or_its_content():
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    assert saved.is_saved("renamed.zip", SAMPLE) and saved.is_saved("CUT.DESCENTLAB", b"")
    assert not saved.is_saved("book.xlsx", workbook.getvalue()) and not saved.is_saved("a.csv", b"PK,b\n1,2")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "damaged"),
        (SAMPLE[:-30], "damaged"),
        (altered(lambda manifest: manifest.update(version=2, runs="another form")), "newer"),
        (altered(lambda manifest: manifest.update(runs=[])), "damaged"),
        (altered(lambda manifest: manifest.update(runs=[{}])), "damaged"),
        (altered(lambda manifest: manifest.update(runs=manifest["runs"] * 4)), "damaged"),
        (altered(lambda manifest: manifest["runs"][1].update(dataset="iris")), "damaged"),
        (altered(lambda manifest: manifest["runs"][1].update(steps="-1")), "bad_setting"),
        (altered(data=b"area,rent\n1,2\n3,4\n"), "other_data"),
        (altered(method=zipfile.ZIP_BZIP2), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, code):
    assert refusal(content).code == f"sharing.saved.{code}"


@given(st.lists(st.tuples(st.integers(0, len(SAMPLE) - 1), st.integers(0, 255)), min_size=1, max_size=3))
def test_damage_is_refused_or_harmless(changes):
    content = bytearray(SAMPLE)
    for place, value in changes:
        content[place] = value
    try:
        assert saved.unpack(bytes(content)) == saved.unpack(SAMPLE)
    except InputError as problem:
        assert problem.code == "sharing.saved.damaged"


def test_a_file_that_unpacks_to_too_much_is_refused_even_if_it_lies_about_its_size(monkeypatch):
    monkeypatch.setattr(saved, "MAX_FILE_BYTES", 2**20)
    content = bytearray(altered(data=bytes(20 * 2**20)))
    assert refusal(bytes(content)).code == "sharing.saved.too_large"
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 100)
    tracemalloc.start()
    code, peak = refusal(bytes(content)).code, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert code == "sharing.saved.damaged" and peak < 2**20


def opened(visit, content):
    visitors._VISITORS.clear()
    app = visit({"dataset": "iris", "lang": "en"})
    app.file_uploader[0].set_value(("mine.descentlab", content, "application/octet-stream")).run()
    assert not app.exception
    return app, [digest for held in visitors._VISITORS.values() for digest in held.files]


def resolved(query):
    """Opening fills in the guesses of each reading, and may change nothing else."""
    assert json.loads(query["reading"])["encoding"] == "utf-8"
    return without_readings(query)


def without_readings(query):
    return {name: value for name, value in query.items() if name not in ("reading", "test_reading", "lang")}


def test_the_upload_button_opens_it(visit, hostile):
    experiment, files = hostile
    app, held = opened(visit, packed([experiment], files))
    assert resolved(app.query_params) == without_readings(links.to_query(experiment))
    assert (
        links.from_query(app.query_params)[0].source.reading.text_columns
        == experiment.source.reading.text_columns
    )
    assert sorted(held) == sorted(files) and not app.error


def test_a_race_opens_on_the_compare_page(visit):
    app, held = opened(visit, SAMPLE)
    assert len(held) == 1 and not app.error and not app.warning
    assert resolved(app.query_params) == without_readings(sharing.query_of(saved.unpack(SAMPLE).experiments))
    app, held = opened(visit, altered(lambda manifest: manifest["runs"][1].update(seed="9")))
    assert "damaged" in app.error[0].value and not held


def test_a_file_that_cannot_run_changes_nothing(visit):
    unfit = altered(lambda manifest: [run.update(start="[[[[1],[2]],[0]]]") for run in manifest["runs"]])
    app, held = opened(visit, unfit)
    assert "start does not fit" in app.error[0].value
    assert (app.query_params["dataset"], held) == ("iris", [])


def test_after_a_reload_it_brings_back_the_table_and_keeps_what_was_changed_since(visit, hostile):
    experiment, files = hostile
    content, mended = packed([experiment], files), links.to_query(experiment.changed(learning_rate=0.00123))
    visitors._VISITORS.clear()
    app = visit(mended)
    app.file_uploader[0].set_value(("mine.descentlab", content, "application/octet-stream")).run()
    assert resolved(app.query_params) == without_readings(mended)
    assert [sorted(held.files) for held in visitors._VISITORS.values()] == [sorted(files)]
    assert "upload it once more" in app.toast[-1].value
    app.file_uploader[0].set_value(("mine.descentlab", content, "application/octet-stream")).run()
    assert resolved(app.query_params) == without_readings(links.to_query(experiment))
