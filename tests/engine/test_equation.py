import numpy as np
import pandas as pd
import pytest

import engine
from engine.equation import against_reference, original_weights
from engine.work import finish
from lab.cache import Cache
from lab.charts.weights import WeightsPanel
from lab.player.panel import Track
from lab.player.show import Show


def houses():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "garage": chance.choice(["No", "Yes"], 90),
            "area": chance.uniform(40, 200, 90),
            "town": chance.choice(list("abc"), 90, p=[0.2, 0.3, 0.5]),
        }
    )
    price = 3 * frame.area + 20 * (frame.garage == "Yes") + frame.town.map({"a": 100, "b": 90, "c": 150})
    return engine.Dataset.from_frame(frame.assign(price=price), "price")


@pytest.mark.parametrize(("seed", "normalization"), [(0, "zscore"), (1, "minmax"), (2, "robust")])
def test_categories_are_measured_against_the_first_whatever_the_seed(seed, normalization):
    settings = engine.Settings(normalization=normalization, seed=seed, steps=3000, precision="float64")
    run = engine.train(houses(), settings)
    assert engine.equation(run) == ["price = 20·[garage=Yes] + 3·area − 10·[town=b] + 50·[town=c] + 100"]
    assert original_weights(run)[0][:, 0] == pytest.approx([0, 20, 3, 0, -10, 50], abs=1e-3)


def test_measuring_against_a_reference_changes_no_output():
    run = engine.train(houses(), engine.Settings(hidden=(engine.Dense(3),), steps=2))
    (weights, biases), x = run.weights()[0], run.prepared.train.x[:-1].T
    moved, moved_biases = against_reference(run.prepared.transform, weights, biases)
    assert not moved[[0, 3]].any()
    np.testing.assert_allclose(x @ moved + moved_biases, x @ weights + biases, atol=1e-5)


def test_the_weight_chart_agrees_between_seeds():
    def drawn(seed):
        tracks = [Track(engine.train(houses(), engine.Settings(seed=seed, test_fraction=0)))]
        frames = finish(Show(tracks, [], "en", Cache(10**6)).frames([500], False))
        return np.ravel(WeightsPanel(tracks, 0, "en").draw(frames).marks[0]["values"].array)

    assert drawn(0)[0] == 0 < drawn(0)[1]
    np.testing.assert_allclose(drawn(0), drawn(1), atol=1e-4)
