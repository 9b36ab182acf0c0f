"""The lessons, in order. tests/lab/lessons checks that each run does what its text claims."""

from engine import BuiltIn, Dense, Experiment, Settings
from engine.core import costs, initializers, layers, naive_costs, network, penalties, scalers
from engine.core.descent import Descent
from engine.data import splitting
from engine.data.builtin import LAB_RUNS

from ..charts.answer_tables import Confusion
from ..charts.weights import WeightsPanel
from . import facts
from .facts import Facts
from .lesson import Challenge, Lesson, Question
from .predictions import ACCURACY, ARRIVAL, CURVE, FIT, MISS, TEST_CURVE, TEST_SCORE

RATE = ("learning_rate",)
RATE_AND_STEPS = ("learning_rate", "steps")
SCALE_AND_RATE = ("normalization", "learning_rate")

LAB = {name: Experiment(BuiltIn(run.dataset), run.settings) for name, run in LAB_RUNS.items()}
IRIS = Experiment(BuiltIn("iris"), Settings(steps=200))
BOUNCING = LAB["large_rate"].changed(cost_form="stable")
PLANE = Experiment.starting("plane")
LAYERED = PLANE.changed(hidden=(Dense(5, "relu"),))
# With this seed, the wild income is among the training rows.
LOANS = Experiment(BuiltIn("outlier"), Settings(normalization="minmax", learning_rate=1.0, seed=1))
DEEP = Experiment(BuiltIn("circles"), Settings(hidden=(Dense(32, "relu"),) * 5, steps=300))
STUCK = Experiment(
    BuiltIn("xor", size=200, noise=0.02),
    Settings(hidden=(Dense(4, "relu"),), init="he", learning_rate=0.5, steps=3000, seed=6),
)
NOISY = Experiment(
    BuiltIn("moons", size=200, noise=0.3),
    Settings(hidden=(Dense(16, "relu"),) * 2, learning_rate=0.3, steps=3000, test_fraction=0.5),
)


def _low_cost(run: Facts) -> bool:
    return bool(run["cost"] < run["goal"])


TRAIN_TEST = Lesson(
    "train-test",
    (
        Question(
            "lab", LAB["good_rate"], ("steps",), TEST_SCORE, lab="good_rate", measures=(facts.held_out,)
        ),
        Question("iris", IRIS, ("steps", "test_fraction"), TEST_SCORE, measures=(facts.held_out,)),
        Challenge(
            "challenge",
            IRIS,
            ("test_fraction", "seed"),
            goal={},
            is_met=lambda run: run["test_rows"] > 0 and run["test_quality"] == 1,
            solution={"test_fraction": 0.02},
        ),
    ),
    code=(splitting.split,),
)

OVERSHOOT = Lesson(
    "overshoot",
    (
        Question(
            "naive",
            LAB["large_rate"],
            RATE,
            CURVE,
            lab="large_rate",
            measures=(facts.last_finite_weights,),
            picture=WeightsPanel,
        ),
        Question("stable", BOUNCING, ("cost_form", *RATE), CURVE, picture=WeightsPanel),
        Challenge("challenge", BOUNCING, RATE, {"goal": 0.9}, _low_cost, {"learning_rate": 0.1}),
    ),
    code=(naive_costs.NaiveSoftmaxCrossEntropy, costs.SoftmaxCrossEntropy),
    shows_test_rows=False,
)

TOO_SLOW = Lesson(
    "too-slow",
    (
        Question(
            "frozen",
            LAB["small_rate"],
            RATE,
            CURVE,
            lab="small_rate",
            measures=(facts.movement,),
            picture=WeightsPanel,
        ),
        Question(
            "slow",
            LAB["small_rate"].changed(learning_rate=0.001, steps=20_000),
            RATE_AND_STEPS,
            ARRIVAL,
            other=LAB["small_rate"].changed(learning_rate=0.1),
            picture=WeightsPanel,
        ),
        Challenge(
            "challenge",
            LAB["small_rate"].changed(learning_rate=0.005),
            ("steps",),
            goal={"goal": 0.7, "most_steps": 5000},
            is_met=lambda run: _low_cost(run) and run["steps"] <= run["most_steps"],
            solution={"steps": 4000},
        ),
    ),
    code=(Descent.update,),
    shows_test_rows=False,
)

RAW_INPUTS = Lesson(
    "raw-inputs",
    (
        Question(
            "raw",
            LAB["raw_stock"],
            RATE,
            CURVE,
            lab="raw_stock",
            measures=(facts.column_sizes, facts.stable_limit),
            picture=WeightsPanel,
        ),
        Question(
            "timid",
            LAB["raw_stock"].changed(learning_rate=5e-13),
            RATE,
            FIT,
            measures=(facts.column_sizes, facts.stable_limit),
        ),
        Challenge(
            "challenge",
            LAB["raw_stock"],
            ("left_out", *RATE),
            goal={},
            is_met=lambda run: run["cost"] < run["baseline"],
            solution={"left_out": ("Volume",), "learning_rate": 1e-7},
            shows_limit=True,
        ),
    ),
    code=(layers.Linear.backward, costs.SquaredError.of_rows),
)

MIN_MAX = Lesson(
    "min-max",
    (
        Question("lab", LAB["minmax_stock"], SCALE_AND_RATE, FIT, lab="minmax_stock"),
        Question(
            "faster",
            LAB["minmax_stock"].changed(learning_rate=0.1),
            SCALE_AND_RATE,
            FIT,
            other=LAB["raw_stock"],
            measures=(facts.stable_limit,),
        ),
        Challenge(
            "challenge",
            LAB["minmax_stock"],
            RATE,
            {"goal": 0.008},
            _low_cost,
            {"learning_rate": 0.5},
            shows_limit=True,
        ),
    ),
    code=(scalers.minmax, scalers.Scaler.transform),
)

Z_SCORE = Lesson(
    "z-score",
    (
        Question(
            "rule", PLANE, ("normalization", "steps"), MISS, measures=(facts.new_row, facts.learned_rule)
        ),
        Question(
            "summed",
            PLANE.changed(learning_rate=0.01),
            RATE,
            MISS,
            measures=(facts.new_row, facts.summed_rate),
        ),
        Challenge(
            "challenge",
            PLANE.changed(learning_rate=0.1),
            RATE_AND_STEPS,
            goal={"goal": 1, "most_steps": 8},
            is_met=lambda run: run["miss"] < run["goal"] and run["steps"] <= run["most_steps"],
            solution={"learning_rate": 0.5, "steps": 8},
            shows_limit=True,
            measures=(facts.new_row,),
        ),
    ),
    code=(scalers.zscore, scalers.Scaler),
)

OUTLIERS = Lesson(
    "outliers",
    (
        *(
            Question(
                kind,
                LOANS.changed(normalization=kind),
                ("normalization",),
                ACCURACY,
                measures=(facts.first_column,),
                # On an axis of raw incomes, the outlier would hide what robust scaling has mended.
                picture=Confusion if kind == "robust" else None,
            )
            for kind in ("minmax", "zscore", "robust")
        ),
        Challenge(
            "challenge",
            LOANS.changed(learning_rate=0.01),
            SCALE_AND_RATE,
            {"goal": 0.15},
            _low_cost,
            {"normalization": "robust", "learning_rate": 1.0},
        ),
    ),
    code=(scalers.minmax, scalers.zscore, scalers.robust),
    in_lecture=False,
)

DEEPER = Lesson(
    "deeper",
    (
        Question(
            "layer",
            LAYERED,
            RATE,
            CURVE,
            other=LAYERED.changed(learning_rate=0.01),
            measures=(facts.growth,),
            picture=WeightsPanel,
        ),
        Question(
            "scaled",
            LAYERED.changed(scale_target=True, learning_rate=0.1, steps=500),
            ("scale_target", *RATE),
            FIT,
            measures=(facts.new_row,),
        ),
        Challenge(
            "challenge",
            LAYERED.changed(steps=500),
            ("scale_target", *RATE),
            goal={"goal": 0.99},
            is_met=lambda run: run["quality"] > run["goal"],
            solution={"scale_target": True, "learning_rate": 0.1},
        ),
    ),
    code=(network.Network.backward, layers.Linear.backward),
)

INITIALIZATION = Lesson(
    "initialization",
    (
        *(
            Question(init, DEEP.changed(init=init), ("init",), FIT, measures=(facts.first_signal,))
            for init in ("zeros", "small", "normal", "he")
        ),
        Question("stuck", STUCK, ("steps",), ARRIVAL, other=STUCK.changed(seed=0)),
        Challenge("challenge", STUCK, ("seed", "steps"), {"goal": 0.05}, _low_cost, {"seed": 5}),
    ),
    code=(initializers.deviation, initializers.drawn_parameters),
    in_lecture=False,
)

OVERFITTING = Lesson(
    "overfitting",
    (
        Question("free", NOISY, ("steps",), TEST_CURVE, measures=(facts.lowest_test_cost,)),
        Question(
            "decay",
            NOISY.changed(l2=0.01),
            ("l2",),
            TEST_CURVE,
            other=NOISY,
            measures=(facts.lowest_test_cost,),
        ),
        Challenge(
            "challenge",
            NOISY,
            ("steps",),
            goal={"goal": 0.3},
            is_met=lambda run: run["test_rows"] > 0 and run["test_cost"] < run["goal"],
            solution={"steps": 200},
        ),
    ),
    code=(penalties.penalized,),
    in_lecture=False,
)

LESSONS = (
    TRAIN_TEST,
    OVERSHOOT,
    TOO_SLOW,
    RAW_INPUTS,
    MIN_MAX,
    Z_SCORE,
    OUTLIERS,
    DEEPER,
    INITIALIZATION,
    OVERFITTING,
)
