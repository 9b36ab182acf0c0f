"""The cache counts what it keeps alive, and the process has one bound for all visitors."""

import gc
import tracemalloc

import numpy as np
import pytest

from engine import Experiment, InputError, Settings, Upload
from engine.experiment import digest_of
from lab.cache import Cache
from lab.files import UploadedFile
from lab.memory import Memory
from lab.player import single_run
from lab.session import Session


class Part:
    pass


def test_the_cache_stays_within_its_bytes():
    cache = Cache(1000)
    for key in range(20):
        cache.put(key, f"value {key}", 100)
    assert [key for key in range(20) if cache.get(key)] == list(range(10, 20))


def test_a_shared_part_counts_once_and_until_its_last_keeper_goes():
    cache, table = Cache(1000), Part()
    for key in range(3):
        cache.put(key, "run", 10, [(table, 600)])
    assert cache.nbytes == 630
    cache.put("other", "run", 10, [(Part(), 600)])
    assert cache.nbytes == 610 and not any(cache.get(key) for key in range(3))


def test_an_entry_past_the_bound_counts_in_full_and_leaves_room_for_small_ones():
    cache = Cache(1000)
    cache.put("show", "large", 0, [(Part(), 5000)])
    for key in range(30):
        cache.put(key, "frames", 10)
    assert (cache.nbytes, cache.get("show"), cache.get(29), cache.get(0)) == (5100, "large", "frames", None)


def test_the_runs_of_a_race_that_is_past_the_bound_are_not_made_again():
    cache, runs = Cache(1000), [Part() for _ in range(3)]
    for key, run in enumerate(runs):
        cache.put(key, run, 0, [(run, 900)])
    cache.put("race", "show", 0, [(run, 900) for run in runs])
    assert [cache.get(key) for key in range(3)] == runs
    assert (cache.get("race"), cache.nbytes) == ("show", 2700)


def table(rows):
    numbers = np.random.default_rng(rows).normal(size=(rows, 8)).round(3)
    return "\n".join(["a,b,c,d,e,f,g,y", *(",".join(map(str, row)) for row in numbers)]).encode()


def open_file(session, content):
    source = Upload("rows.csv", digest_of(content), ("y",), "regression")
    session.expect_file(len(content))
    files = {source.digest: UploadedFile(source.file, content)}
    session.tables(source, files)
    session.check_room(files)
    session.files.hold(files)
    session.run(experiment := Experiment(source, Settings(steps=5)))
    session.promised_bytes = 0
    return experiment


def test_the_count_covers_what_the_cached_runs_really_take(session):
    experiment = open_file(session, table(20_000))
    single_run.show(session, experiment)
    session.cache = Cache(10**9)
    tracemalloc.start()
    for seed in range(12):
        single_run.show(session, experiment.changed(seed=seed, batch_size=32)).runs[0].cost.sum()
    gc.collect()
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert taken < session.cache.nbytes < 2 * taken


def test_a_full_server_refuses_the_newcomer_and_the_others_lose_nothing():
    memory, content, here = Memory(20 * 2**20), table(5000), {}
    with pytest.raises(InputError) as refusal:
        for _ in range(20):
            session = Session(memory=memory, cache=Cache(2**20))
            here[session] = open_file(session, content)
    assert refusal.value.code == "session.server_full" and len(here) > 2
    assert sum(one.needed_bytes for one in here) <= memory.upload_bytes
    for one, experiment in here.items():
        assert np.isfinite(one.run(experiment.changed(learning_rate=0.01)).cost).all()
    assert session.run(Experiment.starting("iris"))
    memory.release(next(iter(here)))
    open_file(session, content)


def test_files_that_are_still_being_opened_count_too():
    memory = Memory(100 * 2**20)
    first, second = Session(memory=memory), Session(memory=memory)
    first.expect_file(10 * 2**20)
    with pytest.raises(InputError, match="other visitors"):
        second.expect_file(10 * 2**20)
    with pytest.raises(InputError, match="DESCENT_LAB_MEMORY_MB"):
        first.expect_file(30 * 2**20)


def test_spare_results_give_way_to_a_newcomer():
    memory = Memory(100 * 2**20)
    first = Session(memory=memory, cache=Cache(70 * 2**20))
    experiment = open_file(first, table(500))
    for key in range(60):
        first.cache.put(key, "frames", 2**20)
    run = first.run(experiment)
    (second := Session(memory=memory)).expect_file(10 * 2**20)
    assert first.cache.nbytes + second.needed_bytes <= memory.upload_bytes
    assert first.run(experiment) is run
