from collections import Counter

import pytest

from benchmarks.verdicts import contradictions, random_experiment
from lab.session import Session


@pytest.mark.parametrize("seed", range(30))
def test_the_card_agrees_with_the_curve_the_map_and_the_race(seed):
    assert contradictions(Session(), random_experiment(seed), Counter()) == []
