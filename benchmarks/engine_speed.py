"""Whole `engine.train` calls beside scikit-learn, PyTorch and TensorFlow, then sweeps, long runs and preparation.

Run as `python -m benchmarks.engine_speed [word]`: a word keeps only the lines whose name holds it.
docs/speed.md gives the method and the figures.
"""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info, threadpool_limits

import engine
from engine.core.scalers import MEASURES
from engine.data.prepared import prepare

REPEATS = 5
RATE, DROPOUT, CLIP_NORM = 0.01, 0.2, 1.0
# A fit trains from fresh weights, and returns the costs that it recorded.
Fit = Callable[[], object]


@dataclass(frozen=True)
class Case:
    rows: int
    sizes: tuple[int, ...]  # inputs, hidden units, and then the classes, or 1 for regression
    batch: int
    steps: int  # a whole number of epochs, since scikit-learn counts in epochs
    target: float
    activation: str = "relu"
    optimizer: str = "sgd"
    extra: str = ""  # "batch norm", "dropout" or "cosine and clipping". scikit-learn has none of them

    def __str__(self) -> str:
        task = {1: "regression", 2: "binary"}.get(self.sizes[-1], "softmax")
        model = "-".join(map(str, self.sizes)) + (f" {self.activation}" if len(self.sizes) > 2 else "")
        model += f" with {self.extra}" * bool(self.extra)
        return f"{model}, {task}, {self.optimizer} | {self.batch:,} of {self.rows:,} | {self.steps:,}"

    @property
    def layers(self) -> list[tuple[int, int]]:
        return list(pairwise((*self.sizes[:-1], 1 if self.sizes[-1] == 2 else self.sizes[-1])))

    @property
    def settings(self) -> engine.Settings:
        norm, dropout = "batch" if self.extra == "batch norm" else "none", DROPOUT * (self.extra == "dropout")
        hidden = tuple(engine.Dense(units, self.activation, norm, dropout) for units in self.sizes[1:-1])
        shared = engine.Settings(learning_rate=RATE, test_fraction=0, optimizer=self.optimizer)
        if self.extra == "cosine and clipping":
            shared = replace(shared, schedule="cosine", decay_steps=self.steps, clip_norm=CLIP_NORM)
        return replace(shared, steps=self.steps, batch_size=self.batch, hidden=hidden)

    def dataset(self) -> engine.Dataset:
        random, classes = np.random.default_rng(0), self.sizes[-1]
        x = random.normal(size=(self.rows, self.sizes[0]))
        z = x @ random.normal(size=(self.sizes[0], classes)) + random.normal(size=(self.rows, classes))
        y = z[:, 0] if classes == 1 else z.argmax(axis=1)
        y[:classes] = range(classes)
        task = "regression" if classes == 1 else "classification"
        return engine.Dataset.from_frame(pd.DataFrame(x).assign(y=y), "y", task)

    def batches(self) -> Iterator[np.ndarray | None]:
        """The rows of each step, reshuffled each epoch. None stands for all of them."""
        random = np.random.default_rng(0)
        if self.batch == self.rows:
            yield from [None] * self.steps
            return
        for _ in range(self.epochs):
            order = random.permutation(self.rows)
            yield from (order[start : start + self.batch] for start in range(0, self.rows, self.batch))

    @property
    def epochs(self) -> int:
        return self.steps // -(-self.rows // self.batch)


CASES = [
    Case(8, (3, 3), 8, 1000, 6),
    Case(150, (4, 3), 150, 1000, 6),
    Case(150, (4, 3), 150, 50, 6),
    Case(400, (10, 1), 400, 1000, 6),
    Case(500, (30, 2), 500, 1000, 6),
    Case(300, (2, 4, 2, 3), 10, 900, 6),
    Case(150, (4, 8, 3), 7, 880, 6, "sigmoid", "momentum"),
    Case(400, (8, 16, 1), 32, 910, 6, "relu", "adam"),
    Case(300, (2, 8, 8, 2), 300, 500, 6, "tanh", "adam"),
    Case(300, (2, 16, 16, 3), 300, 500, 6),
    Case(320, (8, 16, 16, 3), 32, 500, 6, "relu", "adam", "batch norm"),
    Case(320, (8, 16, 16, 3), 32, 500, 6, "relu", "sgd", "dropout"),
    Case(300, (2, 8, 8, 2), 300, 500, 6, "tanh", "sgd", "cosine and clipping"),
    Case(1792, (64, 64, 10), 128, 700, 3),
    Case(100_000, (20, 5), 100_000, 30, 2),
    Case(50_000, (20, 32, 32, 2), 50_000, 10, 1),
    Case(6000, (784, 128, 10), 300, 200, 1),
    Case(200_000, (20, 1), 200_000, 50, 1),
]


def scikit_learn(case: Case, x: np.ndarray, y: np.ndarray, rate: float = RATE) -> Fit:
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    regression = case.sizes[-1] == 1
    model = (MLPRegressor if regression else MLPClassifier)(
        hidden_layer_sizes=case.sizes[1:-1],
        activation=case.activation.replace("sigmoid", "logistic"),
        solver="adam" if case.optimizer == "adam" else "sgd",
        momentum=0.9 if case.optimizer == "momentum" else 0,
        nesterovs_momentum=False,
        alpha=0,
        learning_rate_init=rate,
        batch_size=case.batch,
        shuffle=case.batch < case.rows,
        max_iter=case.epochs,
        n_iter_no_change=case.epochs,
        random_state=0,
    )
    return lambda: model.fit(x, y).loss_curve_


def pytorch(case: Case, x: np.ndarray, y: np.ndarray) -> Fit:
    import torch
    from torch import nn

    torch.set_num_threads(1)
    inputs = torch.tensor(x)
    targets = torch.tensor(y) if case.sizes[-1] > 2 else torch.tensor(y[:, None], dtype=torch.float32)
    cost = {1: nn.MSELoss, 2: nn.BCEWithLogitsLoss}.get(case.sizes[-1], nn.CrossEntropyLoss)()
    bend = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}[case.activation]
    optimizers = {
        "sgd": torch.optim.SGD,
        "momentum": partial(torch.optim.SGD, momentum=0.9),
        "adam": partial(torch.optim.Adam, fused=True),
    }

    def hidden(inputs: int, units: int) -> list[nn.Module]:
        norm, dropout = [nn.BatchNorm1d(units)] * (case.extra == "batch norm"), [nn.Dropout(DROPOUT)]
        return [nn.Linear(inputs, units), *norm, bend(), *dropout * (case.extra == "dropout")]

    def fit() -> list[float]:
        *inner, last = case.layers
        model = nn.Sequential(*[part for layer in inner for part in hidden(*layer)], nn.Linear(*last))
        optimizer, costs = optimizers[case.optimizer](model.parameters(), lr=RATE), []
        is_tamed = case.extra == "cosine and clipping"
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, case.steps) if is_tamed else None
        for rows in case.batches():
            batch = [
                whole if rows is None else whole.index_select(0, torch.from_numpy(rows))
                for whole in (inputs, targets)
            ]
            optimizer.zero_grad()
            loss = cost(model(batch[0]), batch[1])
            loss.backward()
            if schedule:
                nn.utils.clip_grad_norm_(model.parameters(), CLIP_NORM)
            optimizer.step()
            if schedule:
                schedule.step()
            costs.append(loss.item())
        return costs

    return fit


def tensorflow(case: Case, x: np.ndarray, y: np.ndarray) -> Fit:
    """One traced graph an update, on plain variables. Tracing happens in the warm-up, and is not timed."""
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    inputs = tf.constant(x)
    targets = tf.constant(y if case.sizes[-1] > 2 else y[:, None].astype(np.float32))
    cost = {1: tf.math.squared_difference, 2: tf.nn.sigmoid_cross_entropy_with_logits}.get(
        case.sizes[-1], tf.nn.sparse_softmax_cross_entropy_with_logits
    )
    is_tamed, step = case.extra == "cosine and clipping", tf.Variable(0)
    rate = tf.compat.v1.train.cosine_decay(RATE, step, case.steps) if is_tamed else RATE
    optimizer = {
        "sgd": tf.compat.v1.train.GradientDescentOptimizer,
        "momentum": partial(tf.compat.v1.train.MomentumOptimizer, momentum=0.9),
        "adam": tf.compat.v1.train.AdamOptimizer,
    }[case.optimizer](rate)
    first = [
        part
        for fan_in, units in case.layers
        for part in (tf.random.normal((fan_in, units), stddev=fan_in**-0.5), tf.zeros(units))
    ]
    variables = [tf.Variable(part) for part in first]
    norms = [tf.keras.layers.BatchNormalization() for _ in case.layers[:-1] if case.extra == "batch norm"]

    @tf.function(reduce_retracing=True)
    def update(rows: np.ndarray | None) -> tf.Tensor:
        z, wanted = (whole if rows is None else tf.gather(whole, rows) for whole in (inputs, targets))
        with tf.GradientTape() as tape:
            for index in range(0, len(variables), 2):
                if index:
                    z = getattr(tf.nn, case.activation)(
                        norms[index // 2 - 1](z, training=True) if norms else z
                    )
                    z = tf.nn.dropout(z, DROPOUT) if case.extra == "dropout" else z
                z = tf.nn.bias_add(z @ variables[index], variables[index + 1])
            loss = tf.reduce_mean(cost(wanted, z))
        trained = [*variables, *(weight.value for norm in norms for weight in norm.trainable_weights)]
        gradients = tape.gradient(loss, trained)
        gradients = tf.clip_by_global_norm(gradients, CLIP_NORM)[0] if is_tamed else gradients
        optimizer.apply_gradients(zip(gradients, trained, strict=True), step if is_tamed else None)
        return loss

    def fit() -> list[tf.Tensor]:
        for variable, part in zip(variables, first, strict=True):
            variable.assign(part)
        step.assign(0)
        return [update(rows) for rows in case.batches()]

    return fit


PEERS = {"sklearn": scikit_learn, "torch": pytorch, "tensorflow": tensorflow}


def best_seconds(fits: list[Fit]) -> list[float]:
    """Each one's least CPU time. They take turns, so that a busy moment falls on all alike."""
    for fit in fits:
        fit()
    # Set after the warm-up, which loads the libraries that it has to reach.
    with threadpool_limits(1):
        return np.min([[seconds(fit) for fit in fits] for _ in range(REPEATS)], axis=0).tolist()


def seconds(fit: Fit) -> float:
    start = time.process_time()
    fit()
    return time.process_time() - start


def ready_arrays(case: Case, data: engine.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The peers get their rows scaled and converted for nothing. The engine prepares its own in every call."""
    rows = prepare(data, case.settings).train
    return rows.x[:-1].T.copy(), rows.actual.astype(int) if data.classes else rows.y[0].copy()


def unprepared(call: Callable[..., object], data: engine.Dataset, *arguments: object) -> Fit:
    """As a first call on this dataset, which then has to split, encode and scale its rows."""

    def fit() -> object:
        data.preparations.clear()
        return call(data, *arguments)

    return fit


def compare_training(cases: list[Case], peers: list[str]) -> None:
    print("Microseconds an update, set-up included\n")
    print(f"| model | batch | steps | engine | engine, prepared | {' | '.join([*peers, 'lead', 'target'])} |")
    print("| --- " * (len(peers) + 7) + "|")
    for case in cases:
        data = case.dataset()
        able = [name for name in peers if not (case.extra and name == "sklearn")]
        fits = [PEERS[name](case, *ready_arrays(case, data)) for name in able]
        cold, warm = unprepared(engine.train, data, case.settings), partial(engine.train, data, case.settings)
        ours, again, *theirs = best_seconds([cold, warm, *fits])
        cells = [f"{taken / case.steps * 1e6:,.0f}" for taken in (ours, again, *theirs)]
        times = " | ".join([*cells[:2], *["-"] * (len(peers) - len(able)), *cells[2:]])
        lead = f"{min(theirs) / ours:.1f}x" if theirs else "-"
        print(f"| {case} | {times} | {lead} | {case.target}x |", flush=True)


def compare_sweep() -> None:
    case, rates = Case(150, (4, 3), 150, 500, 50), np.geomspace(1e-4, 10, 64)
    data = case.dataset()
    fits = [unprepared(engine.sweep, data, case.settings, rates)]
    if find_spec("sklearn"):
        singles = [scikit_learn(case, *ready_arrays(case, data), rate) for rate in rates]
        fits.append(lambda: [fit() for fit in singles])
    ours, *theirs = best_seconds(fits)
    print(f"Sweep of 64 rates, 150 x 4, 500 steps: {ours * 1e3:.0f} ms")
    members = engine.sweep(data, case.settings, rates)
    equal = sum(np.array_equal(one.cost, engine.train(data, one.settings).cost) for one in members)
    print(f"Runs whose costs equal a single run's exactly: {equal} of {len(members)}")
    for taken in theirs:
        print(f"64 scikit-learn fits: {taken * 1e3:,.0f} ms, {taken / ours:.0f}x (target {case.target}x)")


def time_long_run() -> None:
    case = Case(150, (4, 3), 150, 1_000_000, 1)
    data = case.dataset()
    tracemalloc.start()
    run = engine.train(data, case.settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    steps = np.random.default_rng(0).integers(case.steps, size=100)
    slowest = max(seconds(partial(run.weights, step)) for step in steps)
    print(f"A million steps: {peak / 1e6:.0f} MB allocated at the peak (target 200 MB)")
    print(f"The slowest of 100 scrubs: {slowest * 1e3:.0f} ms (target 200 ms)")


def time_preparation() -> None:
    data = Case(100_000, (50, 3), 1, 1, 1).dataset()
    fits = [unprepared(prepare, data, engine.Settings(normalization=kind)) for kind in MEASURES]
    for kind, taken in zip(MEASURES, best_seconds(fits), strict=True):
        print(f"Preparing 100,000 x 50, {kind}: {taken * 1e3:.0f} ms (target 200 ms)")


def main(word: str = "") -> None:
    warnings.filterwarnings("ignore", message=".*Maximum iterations")
    print("NumPy's BLAS kernel:", *(pool.get("architecture", "unknown") for pool in threadpool_info()))
    peers = [name for name in PEERS if find_spec(name)]
    for name in PEERS.keys() - peers:
        print(f"Skipping {name}, which is not installed: see benchmarks/requirements.txt")
    if cases := [case for case in CASES if word in f"train {case}"]:
        compare_training(cases, peers)
    for name, section in {
        "sweep": compare_sweep,
        "million": time_long_run,
        "prepare": time_preparation,
    }.items():
        if word in name:
            print()
            section()


if __name__ == "__main__":
    main(*sys.argv[1:2])
