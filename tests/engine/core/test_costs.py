import numpy as np
import pytest

import engine
from engine.core import costs

Y = np.array([[0.0, 0.2, 0.5, 3.0, 40.0]])


@pytest.mark.parametrize("name", costs.REGRESSION_COSTS)
def test_no_constant_guess_beats_the_baseline(name):
    cost, guesses = costs.REGRESSION_COSTS[name](), np.linspace(-1, 41, 42_001)
    lowest = cost.measure(guesses[:, None, None] + 0 * Y, Y)[0].min()
    assert cost.baseline(Y) == pytest.approx(lowest, rel=1e-6)


def test_guessing_costs_the_entropy_of_the_classes_and_balanced_weights_make_them_equal():
    y = np.array([[0.0, 0, 0, 1]])
    assert costs.SigmoidCrossEntropy().baseline(y) == pytest.approx(
        -0.75 * np.log(0.75) - 0.25 * np.log(0.25)
    )
    assert (weights := costs.balanced_weights(np.array([3, 1]))) == (4 / 6, 2)
    assert costs.SigmoidCrossEntropy(weights).baseline(y) == pytest.approx(np.log(2))


@pytest.mark.parametrize("cost", ["squared", "half_squared"])
@pytest.mark.parametrize(
    ("optimizer", "momentum"), [("sgd", 0.9), ("momentum", 0.25), ("momentum", 0.9), ("nesterov", 0.5)]
)
def test_the_stable_limit_follows_the_cost_and_the_momentum(cost, optimizer, momentum):
    data = engine.BuiltIn("gapminder").load()
    settings = engine.Settings(cost=cost, optimizer=optimizer, momentum=momentum, steps=2000)
    limit = engine.stable_rate(data, settings)
    below, above = engine.sweep(data, settings, [0.97 * limit, 1.03 * limit])
    assert below.cost[-1] < below.baseline and not above.cost[-1] < 1000 * above.baseline


def test_stacked_linear_layers_are_still_linear():
    settings = engine.Settings(hidden=(engine.Dense(5, "linear"),) * 2, steps=20, precision="float64")
    run = engine.train(engine.BuiltIn("plane").load(), settings)
    low, middle, high = run.predict(np.array([[0.0, 9e5], [4e5, 5e5], [8e5, 1e5]]))
    assert middle == pytest.approx((low + high) / 2)
