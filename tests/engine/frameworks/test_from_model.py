"""Models brought in, against their own frameworks' curves."""

import numpy as np
import pytest

import engine
from engine.frameworks.blueprint import Difference

torch = pytest.importorskip("torch")
nn, optim = torch.nn, torch.optim
pytestmark = pytest.mark.filterwarnings("error::engine.frameworks.blueprint.Difference")

X = np.random.default_rng(0).normal(size=(40, 3)).astype(np.float32)
NUMBER, TWO, THREE = (
    X[:, :1] * X[:, 1:2],
    (X[:, 0] > X[:, 1] ** 2).astype(int),
    np.digitize(X[:, 2], [-0.5, 0.5]),
)
STEPS = 25


@pytest.fixture
def keras():
    module = pytest.importorskip("keras")
    module.utils.set_random_seed(0)
    return module


def rebuilt(y, *arguments):
    return engine.train(engine.Dataset.from_arrays(X, y), engine.from_model(*arguments, steps=STEPS))


@pytest.mark.parametrize(
    "optimizer",
    [
        lambda own: optim.SGD(own, 0.1, 0.8, nesterov=True),
        lambda own: optim.Adam(own, 0.02, (0.8, 0.9)),
        lambda own: optim.AdamW(own, 0.02, weight_decay=0),
        lambda own: optim.RMSprop(own, 0.005),
        lambda own: optim.Adagrad(own, 0.05),
    ],
)
@pytest.mark.parametrize(
    ("ending", "loss", "y"),
    [
        (lambda: [nn.Linear(5, 1)], nn.HuberLoss(), NUMBER),
        (lambda: [nn.Linear(5, 1), nn.Sigmoid()], nn.BCELoss(), TWO[:, None] * 1.0),
        (lambda: [nn.Linear(5, 2)], nn.CrossEntropyLoss(), TWO),
        (lambda: [nn.Linear(5, 3), nn.LogSoftmax(1)], nn.NLLLoss(), THREE),
    ],
)
def test_a_pytorch_model_follows_its_own_curve(optimizer, ending, loss, y):
    torch.manual_seed(0)
    first = nn.Sequential(nn.Linear(3, 6, bias=False), nn.BatchNorm1d(6), nn.LeakyReLU())
    model = nn.Sequential(first, nn.Linear(6, 5), nn.LayerNorm(5), nn.Tanh(), *ending()).double()
    optimizer, costs = optimizer(model.parameters()), []
    run, x, y = rebuilt(y, model, optimizer, loss), torch.tensor(X).double(), torch.tensor(y)
    y = y.double() if y.is_floating_point() else y
    for _ in range(STEPS):
        optimizer.zero_grad()
        (cost := loss(model(x), y)).backward()
        optimizer.step()
        costs.append(cost.item())
    np.testing.assert_allclose(run.cost, costs, rtol=1e-5)
    assert run.training_cost() == pytest.approx(loss(model.eval()(x), y).item(), rel=1e-4)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop", "adagrad"])
@pytest.mark.parametrize(
    ("units", "ending", "loss", "y"),
    [
        (1, None, "mse", NUMBER),
        (1, "sigmoid", "binary_crossentropy", TWO),
        (2, "softmax", "sparse_categorical_crossentropy", TWO),
    ],
)
def test_a_keras_model_with_its_defaults_follows_its_own_curve(keras, optimizer, units, ending, loss, y):
    layers = keras.layers
    parts = [layers.Dense(6, use_bias=False), layers.BatchNormalization(), layers.ReLU(), layers.Dense(5)]
    parts += [layers.LayerNormalization(), layers.Activation("tanh"), layers.Dense(units, ending)]
    model = keras.Sequential([keras.Input((3,)), *parts])
    model.compile(keras.optimizers.get({"class_name": optimizer, "config": {"learning_rate": 0.01}}), loss)
    run = rebuilt(y, model)
    history = model.fit(X, y, batch_size=len(X), epochs=STEPS, verbose=0).history
    np.testing.assert_allclose(run.cost, history["loss"], rtol=3e-4)
    # Adam blows the rounding in the idle bias before a batch norm up, and the running mean trails behind it.
    assert run.training_cost() == pytest.approx(model.evaluate(X, y, batch_size=len(X), verbose=0), rel=5e-3)


def test_keras_penalties_schedules_and_clipping_come_along(keras):
    penalty, schedule = (
        keras.regularizers.L2(0.05),
        keras.optimizers.schedules.ExponentialDecay(0.3, 5, 0.5, True),
    )
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_regularizer=penalty)])
    model.compile(keras.optimizers.SGD(schedule, global_clipnorm=0.5), "mae")
    run = rebuilt(NUMBER, model)
    model.fit(X, NUMBER, batch_size=len(X), epochs=STEPS, verbose=0)
    np.testing.assert_allclose(run.weights()[0][0], model.get_weights()[0], atol=1e-4)


def stack(*modules):
    return nn.Sequential(nn.Linear(3, 4), *modules, nn.Linear(4, 2))


def with_optimizer(kind, **options):
    model = stack()
    return model, kind(model.parameters(), 0.1, **options)


class Sequential(nn.Sequential):
    pass


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (lambda: [stack(nn.GELU())], "GELU"),
        (lambda: [stack(nn.ReLU(), nn.BatchNorm1d(4))], "BatchNorm1d is out of place"),
        (lambda: [stack(nn.LeakyReLU(0.2))], "slope of 0.2"),
        (lambda: [stack(nn.Softmax(1))], "softmax"),
        (lambda: [stack().half()], "float16"),
        (lambda: [stack().requires_grad_(False)], "frozen"),
        (lambda: [Sequential(nn.Linear(3, 1))], "only a Sequential"),
        (lambda: [nn.Sequential(nn.Linear(3, 1, bias=False))], "no bias"),
        (lambda: [nn.Sequential(nn.Linear(3, 1), nn.Softmax(1))], "always 1"),
        (
            lambda: [nn.Sequential(nn.Linear(3, 2), nn.Softmax(1)), None, nn.CrossEntropyLoss()],
            "likely fault",
        ),
        (lambda: [stack(), None, nn.CrossEntropyLoss(reduction="sum")], "reduction"),
        (lambda: [stack(), optim.SGD(stack().parameters(), 0.1)], "would not train this model"),
        (lambda: with_optimizer(optim.Adam, amsgrad=True), "amsgrad"),
        (lambda: with_optimizer(optim.AdamW), "decoupled_weight_decay"),
        (lambda: with_optimizer(optim.LBFGS), "LBFGS"),
        (lambda: ["model.pt"], "str"),
    ],
)
def test_what_cannot_be_rebuilt_is_refused_by_name(arguments, named):
    with pytest.raises(engine.InputError, match=named):
        engine.from_model(*arguments())


def test_what_keras_has_beyond_the_engine_is_refused_by_name(keras):
    layers = keras.layers
    for layer, optimizer, loss, named in [
        (layers.Dense(1, "relu"), "sgd", "mse", "relu"),
        (layers.Dense(1, "gelu"), "sgd", "mse", "gelu"),
        (layers.Dense(1), "sgd", "binary_crossentropy", "likely fault"),
        (layers.Dense(1), "nadam", "mse", "Nadam"),
        (layers.Dense(1), keras.optimizers.Adam(clipvalue=1), "mse", "clipvalue"),
        (layers.Normalization(), "sgd", "mse", "Normalization"),
    ]:
        model = keras.Sequential([keras.Input((3,)), layer])
        model.compile(optimizer, loss)
        with pytest.raises(engine.InputError, match=named):
            engine.from_model(model)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (lambda: [stack(nn.ReLU(), nn.Dropout(0.5))], "other masks"),
        (lambda: with_optimizer(optim.Adam, eps=0.01), "ε of its Adam comes to 0.01"),
        (lambda: with_optimizer(optim.SGD, weight_decay=0.1), "also shrinks biases"),
    ],
)
def test_a_difference_that_remains_is_named(arguments, named):
    with pytest.warns(Difference, match=named):
        engine.from_model(*arguments())


def test_the_fix_is_worded_in_the_models_own_framework(keras):
    data, model = engine.Dataset.from_arrays(X, X @ [1, 2, 3]), nn.Linear(3, 1)
    in_keras = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)])
    in_keras.compile(keras.optimizers.SGD(5.0), "mse")
    for arguments, call in [
        ((model, optim.SGD(model.parameters(), 5.0)), "lr="),
        ((in_keras,), "SGD(learning_rate="),
    ]:
        diagnosis = engine.diagnose(engine.train(data, engine.from_model(*arguments)))
        assert diagnosis.causes == ["rate_too_high"]
        assert f"{call}5.0)" in str(diagnosis) and f"{call}{diagnosis.fix.learning_rate})" in str(diagnosis)


def test_a_keras_model_keeps_its_conventions_though_no_constant_tells(keras):
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
    model.compile(keras.optimizers.SGD(0.01), "mse")
    assert engine.from_model(model).conventions == "keras"
