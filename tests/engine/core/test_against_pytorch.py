"""Each layer, cost, schedule and optimizer setting, step by step against PyTorch in float64."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import engine
from engine.checking import choices

torch = pytest.importorskip("torch")
F, schedulers = torch.nn.functional, torch.optim.lr_scheduler

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 3))
TABLES = [
    engine.Dataset.from_arrays(X, y)
    for y in (3 * X[:, 0] * X[:, 1], (X[:, 0] > 0.5).astype(int), np.digitize(X.sum(axis=1), [0, 1]))
]
ACTIVATIONS = {
    "relu": F.relu,
    "leaky_relu": F.leaky_relu,
    "tanh": F.tanh,
    "sigmoid": F.sigmoid,
    "linear": lambda z: z,
}
LOSSES = {
    "squared": F.mse_loss,
    "half_squared": lambda z, y: F.mse_loss(z, y) / 2,
    "absolute": F.l1_loss,
    "huber": F.huber_loss,
}


def one_of(owner, name):
    return st.sampled_from(choices(owner, name))


layers = st.builds(
    engine.Dense,
    st.integers(3, 5),
    one_of(engine.Dense, "activation"),
    one_of(engine.Dense, "norm"),
    st.sampled_from([0, 0.25]),
)
all_settings = st.builds(
    engine.Settings,
    **{name: one_of(engine.Settings, name) for name in ("optimizer", "schedule", "cost", "class_weights")},
    hidden=st.lists(layers, max_size=2).map(tuple),
    batch_size=st.sampled_from([None, 13]),
    momentum=st.sampled_from([0.9, 0.25]),
    beta2=st.sampled_from([None, 0.8]),
    warmup=st.sampled_from([0, 4]),
    clip_norm=st.sampled_from([None, 0.3]),
    decay_steps=st.sampled_from([5, 12]),
    **{
        name: st.just(value)
        for name, value in {
            "precision": "float64",
            "steps": 12,
            "learning_rate": 0.03,
            "init": "normal",
        }.items()
    },
)


def optimizer_for(parameters, settings):
    rate, beta, beta2 = settings.learning_rate, settings.momentum, settings.beta2
    return {
        "sgd": lambda: torch.optim.SGD(parameters, rate),
        "momentum": lambda: torch.optim.SGD(parameters, rate, beta),
        "nesterov": lambda: torch.optim.SGD(parameters, rate, beta, nesterov=True),
        "adagrad": lambda: torch.optim.Adagrad(parameters, rate),
        "rmsprop": lambda: torch.optim.RMSprop(parameters, rate, beta2 or 0.99),
        "adam": lambda: torch.optim.Adam(parameters, rate, (beta, beta2 or 0.999)),
    }[settings.optimizer]()


def rates_for(settings):
    optimizer, horizon = torch.optim.SGD([torch.zeros(1)], settings.learning_rate), settings.decay_steps
    schedule = {
        "constant": lambda: schedulers.ConstantLR(optimizer, 1),
        "step": lambda: schedulers.StepLR(optimizer, horizon, settings.decay),
        "exponential": lambda: schedulers.ExponentialLR(optimizer, settings.decay ** (1 / horizon)),
        "cosine": lambda: schedulers.CosineAnnealingLR(optimizer, horizon),
    }[settings.schedule]()
    for k in range(settings.steps):
        is_over = settings.schedule == "cosine" and k >= horizon
        yield 0 if is_over else schedule.get_last_lr()[0] * min(1, (k + 1) / (settings.warmup or 1))
        optimizer.step()
        schedule.step()


def loss_for(run, z, y):
    if not run.data.classes:
        return LOSSES[run.settings.cost](z, y)
    labels, counts = (
        y.argmax(1) if y.shape[1] > 1 else y[:, 0].long(),
        np.bincount(run.prepared.train.actual.astype(int)),
    )
    weights = (
        counts.sum() / (len(counts) * counts)
        if run.settings.class_weights == "balanced"
        else 1.0 + 0 * counts
    )
    weights = torch.tensor(weights)
    if y.shape[1] == 1:
        return F.binary_cross_entropy_with_logits(z, y, weights[labels, None])
    return F.cross_entropy(z, labels, weights, reduction="none").mean()


@given(st.sampled_from(TABLES), all_settings)
@hypothesis_settings(max_examples=80)
def test_costs_and_scores_are_pytorchs(data, settings):
    run = engine.train(data, settings)
    linear = [[torch.tensor(part, requires_grad=True) for part in layer] for layer in run.weights(0)]
    kinds = {"none": torch.nn.Identity, "batch": torch.nn.BatchNorm1d, "layer": torch.nn.LayerNorm}
    norms = torch.nn.ModuleList(kinds[layer.norm](layer.units) for layer in settings.hidden).double()
    parameters = [*(part for layer in linear for part in layer), *norms.parameters()]
    optimizer, costs = optimizer_for(parameters, settings), []

    def cost(x, y, *masks):
        signal, masks = torch.tensor(x[:-1].T.copy()), list(masks)
        for (weights, biases), norm, layer in zip(linear, norms, settings.hidden, strict=False):
            signal = ACTIVATIONS[layer.activation](norm(signal @ weights + biases))
            if layer.dropout and masks:
                signal = signal * torch.tensor(masks.pop(0).T.copy()) / (1 - layer.dropout)
        return loss_for(run, signal @ linear[-1][0] + linear[-1][1], torch.tensor(y.T.copy()))

    for k, rate in enumerate(rates_for(settings)):
        optimizer.zero_grad()
        optimizer.param_groups[0]["lr"] = rate
        (loss := cost(*run.batches.at(k))).backward()
        if settings.clip_norm:
            length = torch.nn.utils.clip_grad_norm_(parameters, settings.clip_norm)
            assert (length > settings.clip_norm) == (k in run.clipped_so_far)
        optimizer.step()
        costs.append(loss.item())
    np.testing.assert_allclose(run.cost, costs, rtol=1e-6)
    norms.eval()
    test = run.prepared.test
    assert run.score(test).cost == pytest.approx(cost(test.x, test.y).item(), rel=1e-5)
