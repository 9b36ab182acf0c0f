import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.thresholds import Confusion, Roc, guessing_accuracy

PROBABILITIES = np.array([0.1, 0.4, 0.35, 0.8])
SOUGHT = np.array([False, False, True, True])


def test_a_lower_threshold_trades_precision_for_recall():
    even, low = (Confusion.at(threshold, PROBABILITIES, SOUGHT) for threshold in (0.5, 0.3))
    assert (even, even.precision, even.recall, even.accuracy) == (Confusion(1, 1, 0, 2), 1, 0.5, 0.75)
    assert (low.precision, low.recall, low.false_alarm_rate) == (2 / 3, 1, 0.5)
    assert math.isnan(Confusion.at(0.9, PROBABILITIES, SOUGHT).precision)


def test_a_curve_worked_by_hand():
    roc = Roc.of(PROBABILITIES, SOUGHT)
    assert roc.false_alarm_rates.tolist() == [0, 0, 0.5, 0.5, 1]
    assert roc.recalls.tolist() == [0, 0.5, 0.5, 1, 1]
    assert roc.area == 0.75


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1, max_size=30))
def test_the_area_is_the_share_of_pairs_in_the_right_order(rows):
    probabilities, sought = np.array([row[0] / 5 for row in rows]), np.array([row[1] for row in rows])
    roc = Roc.of(probabilities, sought)
    pairs = np.sign(probabilities[sought][:, None] - probabilities[~sought])
    assert roc.area == pytest.approx((pairs.mean() + 1) / 2) if pairs.size else roc is None


def test_the_guess_is_learned_from_training_rows_alone():
    frame = pd.DataFrame({"x": range(10), "y": list("aaaabbabbb")})
    settings = engine.Settings(test_fraction=0.4, shuffle_split=False)
    prepared = engine.Run(engine.Dataset.from_frame(frame, "y"), settings).prepared
    assert guessing_accuracy(prepared, prepared.test) == 0.25
