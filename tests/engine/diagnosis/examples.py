"""Small tables, and what it means for a fix to work."""

import numpy as np
import pandas as pd

import engine
from benchmarks.real_diagnosis import mended


def dataset(y, task=None, **columns):
    return engine.Dataset.from_frame(pd.DataFrame(columns).assign(y=y), "y", task)


def built_in(name, stretch=1, **changes):
    source = engine.BuiltIn(name, stretch=stretch)
    return source.load(), source.settings.changed(**changes)


def normal(count, rows, seed=0):
    return np.random.default_rng(seed).normal(size=(count, rows))


def diagnosed(data, settings=None):
    """The diagnosis, and the run with its fix applied, or None. Every sentence must exist in both languages."""
    diagnosis = engine.diagnose(run := engine.train(data, settings))
    told = [diagnosis.summary, diagnosis.fix_message, *diagnosis.fix_parts]
    told += [message for cause in diagnosis.causes for message in (cause.heading, cause.message)]
    assert all(message.sentence("en") != message.sentence("ko") for message in told if message)
    assert bool(diagnosis.causes) == (diagnosis.fix_message is not None)
    return diagnosis, mended(run, diagnosis)


def score(run):
    return run.score(run.prepared.test or run.prepared.train).quality
