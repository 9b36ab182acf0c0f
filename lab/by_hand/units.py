"""One unit on one row: its lines on the way forward, and on the way back."""

import numpy as np

from engine import Message, Run
from engine.core.activations import LEAK, Activation
from engine.core.layers import Dropout, Layer, Linear
from engine.core.norms import Norm
from engine.runs.inspection import Stage
from engine.worked_step import WorkedStep

from .lines import MOST_TERMS, Factor, Line, few, given, line, number, operand, products, summed

# Each activation of z, and its slope.
ACTIVATIONS = {
    "relu": ("max({z}, 0)", "[{z} > 0]"),
    "leaky_relu": (f"max({{z}}, {LEAK} × {{z}})", f"max([{{z}} > 0], {LEAK})"),
    "tanh": ("tanh({z})", "1 − {a}²"),
    "sigmoid": ("1 / (1 + exp(−{z}))", "{a} × (1 − {a})"),
    "linear": ("{z}", "1"),
}


class Unit:
    def __init__(self, run: Run, worked: WorkedStep, layer: int, index: int, row: int) -> None:
        """`layer` counts the linear layers from 0."""
        self.layer, self.index, self.row, self.at = layer, index, row, (index, row)
        self.weights = run.model.layers(worked.parameters)
        own = [stage for stage in worked.stages if stage.number == layer + 1]

        def stage(kind: type[Layer]) -> Stage | None:
            return next((one for one in own if isinstance(one.layer, kind)), None)

        self.linear, self.last = own[0], own[-1]
        self.norm, self.activation, self.dropout = stage(Norm), stage(Activation), stage(Dropout)
        self.formulas = ACTIVATIONS[run.model.hidden[layer].activation if self.activation else "linear"]
        self.following = next(
            (one for one in worked.stages if one.number == layer + 2 and isinstance(one.layer, Linear)), None
        )

    @property
    def delta(self) -> float:
        """The cost's gradient by this row's z."""
        return self._gradient(self.linear)

    def _gradient(self, stage: Stage) -> float:
        return float(gradient_of(stage)[self.at])

    def forward(self, source: int | None = None) -> list[Line]:
        """`source` is an input that must be written out."""
        *weights, bias = self.weights[self.layer][self.index].tolist()
        shown, inputs = few(len(weights), source), self.linear.input[:, self.row].tolist()
        terms = [(operand(bias), bias), *products([weights[i] for i in shown], [inputs[i] for i in shown])]
        formula = f"b + Σ w × {'a' if self.layer else 'x'}"
        lines = [summed("z", formula, terms, self.linear.output[self.at], len(weights) - len(shown))]
        if self.norm:
            lines += self._normalized(self.norm)
        if self.activation:
            z, a = self.activation.input[self.at], self.activation.output[self.at]
            lines.append(line("a", self._of_input(self.formulas[0]), a, z=z, u=z))
        if self.dropout:
            a, after = self.dropout.input[self.at], self.dropout.output[self.at]
            lines.append(
                line("a", "{a} × {mask} / {kept}", after, Message("by_hand.dropout"), a=a, **self._masking())
            )
        return lines

    def _of_input(self, formula: str) -> str:
        return formula.replace("{z}", "{u}") if self.norm else formula

    def _masking(self) -> dict[str, float]:
        layer = self.dropout and self.dropout.layer
        assert isinstance(layer, Dropout)
        return {"mask": float(layer.mask[self.at]), "kept": layer.kept}

    def _own(self, values: np.ndarray) -> float:
        """From an array that a norm keeps by units or by rows."""
        return float(np.broadcast_to(values, self.linear.output.shape)[self.at])

    def _normalized(self, stage: Stage) -> list[Line]:
        norm = stage.layer
        assert isinstance(norm, Norm)
        mean, deviation = self._own(norm.center), self._own(norm.deviation)
        others = stage.input[self.index] if norm.spans_rows else stage.input[:, self.row]
        values, count = [operand(z) for z in others[:MOST_TERMS]], len(others)
        squares = " + ".join(f"({z} − {operand(mean)})²" for z in values)
        sums = f"({' + '.join(values)}) / {count}", f"√(({squares}) / {count} + {operand(norm.epsilon)})"
        worked = sums if count <= MOST_TERMS else ("", "")
        over = Message("by_hand.over_rows" if norm.spans_rows else "by_hand.over_units")
        scaling = {"γ": self._own(norm.scale), "β": self._own(norm.shift), "μ": mean, "σ": deviation}
        return [
            Line("μ", "mean(z)", worked[0], number(mean), over),
            Line("σ", "√(mean((z − μ)²) + ε)", worked[1], number(deviation)),
            line(
                "u", "{γ} × ({z} − {μ}) / {σ} + {β}", stage.output[self.at], z=stage.input[self.at], **scaling
            ),
        ]

    def backward(self) -> list[Line]:
        """For a hidden unit: from the next layer's δ to its own."""
        assert self.activation and self.following
        weights, deltas = (
            self.weights[self.layer + 1][:, self.index],
            gradient_of(self.following)[:, self.row],
        )
        shown, back, slope = few(len(weights)), self._gradient(self.last), self._slope()
        terms = products(deltas[shown].tolist(), weights[shown].tolist())
        z, a = self.activation.input[self.at], self.activation.output[self.at]
        about = Message("by_hand.bracket") if "[" in self.formulas[1] else None
        lines = [
            summed("r", "Σ δ × w", terms, back, len(weights) - len(shown)),
            line("slope", self._of_input(self.formulas[1]), slope, about, z=z, u=z, a=a),
        ]
        template = "{r} × {mask} / {kept} × {slope}" if self.dropout else "{r} × {slope}"
        values = {"r": back, "slope": slope} | (self._masking() if self.dropout else {})
        if not self.norm:
            return [*lines, line("δ", template, self.delta, **values)]
        norm = self.norm.layer
        assert isinstance(norm, Norm)
        ways = {"A": self._own(norm.through_mean), "B": self._own(norm.through_variance)}
        ways_back = ways | {
            "γ": self._own(norm.scale),
            "d": self._gradient(self.norm),
            "σ": self._own(norm.deviation),
        }
        return [
            *lines,
            line("d", template, ways_back["d"], **values),
            given("A", ways["A"], Message("by_hand.through_mean")),
            given("B", ways["B"], Message("by_hand.through_variance")),
            line("δ", "({γ} × {d} − {A} − {B}) / {σ}", self.delta, **ways_back),
        ]

    def _slope(self) -> float:
        assert self.activation
        with np.errstate(all="ignore"):
            return float(self.activation.layer.backward(np.ones_like(self.activation.output))[self.at])

    def factors(self) -> list[Factor]:
        """Their product is δ. A norm mixes units or rows, so through one, δ is no product."""

        def factor(name: str, value: float, code: str) -> Factor:
            return Factor(name, number(value), Message(f"by_hand.factor.{code}"))

        if self.following is None or self.norm:
            return [factor("∂cost/∂z", self.delta, "delta")]
        found = [factor("∂cost/∂a", self._gradient(self.last), "back")]
        if len(weights := self.weights[self.layer + 1]) == 1:
            found = [
                factor("∂cost/∂z′", gradient_of(self.following)[0, self.row], "next_delta"),
                factor("∂z′/∂a", weights[0, self.index], "next_weight"),
            ]
        if self.dropout:
            mask, kept = self._masking().values()
            found.append(factor("mask/kept", mask / kept, "dropout"))
        return [*found, factor("∂a/∂z", self._slope(), "slope")]


def gradient_of(stage: Stage) -> np.ndarray:
    assert stage.gradient is not None
    return stage.gradient
