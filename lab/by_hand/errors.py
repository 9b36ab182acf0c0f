"""From a row's outputs to its answer, its error, its cost, and the δ that starts the way back."""

import numpy as np

from engine import Message, Run
from engine.core.costs import CrossEntropy
from engine.worked_step import WorkedStep

from .lines import Line, few, line, number, operand, summed
from .units import gradient_of

# A row's cost for the error e, and that cost's slope.
REGRESSION = {
    "squared": ("{e}²", "2 × {e}"),
    "half_squared": ("{e}² / 2", "{e}"),
    "absolute": ("|{e}|", "sign({e})"),
    "huber": ("{e}² / 2", "{e}"),
}
HUBER_BEYOND = "|{e}| − 0.5", "sign({e})"
TWO_CLASSES = {"stable": "ln(1 + exp({z})) − {y} × {z}", "naive": "−{y} × ln({p}) − (1 − {y}) × ln(1 − {p})"}


class Errors:
    def __init__(self, run: Run, worked: WorkedStep, row: int, output: int) -> None:
        """`output` is one that must be written out."""
        self.run, self.row, self.count, cost = run, row, len(worked.rows), run.model.cost
        z, y = worked.stages[-1].output, worked.y
        with np.errstate(all="ignore"):
            self.weights = cost.row_weights(y)
            self.costs = (cost.of_rows(z, y)[0] * (1 if self.weights is None else self.weights))[0]
            answers = cost.probabilities(z) if isinstance(cost, CrossEntropy) else z
            self.errors = answers - y
        self.z, self.y, self.p, self.e = z[:, row], y[:, row], answers[:, row], self.errors[:, row]
        self.deltas, self.right = gradient_of(worked.stages[-1])[:, row], int(self.y.argmax())
        self.shown = few(len(self.z), output, self.right)

    def answer(self, output: int) -> list[Line]:
        """What follows an output's z: a probability, or the prediction in the target's own units."""
        transform, z = self.run.prepared.transform, self.z[output]
        if len(self.z) > 1:
            return [line("p", "exp({z} − {top}) / {S}", self.p[output], z=z, top=self.z.max(), S=self._total)]
        if transform.classes:
            return [line("p", "1 / (1 + exp(−{z}))", self.p[0], z=z)]
        center, spread = transform.target_scaler.center[0], transform.target_scaler.spread[0]
        template = "{z}" if (center, spread) == (0, 1) else "{z} × {spread} + {center}"
        template = f"exp({template})" if transform.log_target else template
        with np.errstate(all="ignore"):
            answer = transform.answers(self.z[None, :, None])[0, 0]
        about = Message("by_hand.own_units")
        return [line("ŷ", template, answer, about, z=z, spread=spread, center=center)] * (template != "{z}")

    @property
    def _total(self) -> float:
        """Softmax's divisor. The top class's power is exp(0) = 1, so its p is one over this."""
        return 1 / float(self.p.max())

    def softmax_total(self) -> Line:
        top = operand(self.z.max())
        terms = [(f"exp({operand(self.z[c])} − {top})", float(self.p[c]) * self._total) for c in self.shown]
        return summed("S", "Σ exp(z − top)", terms, self._total, len(self.z) - len(self.shown))

    def error(self, output: int) -> Line:
        template = "{p} − {y}" if self.run.data.classes else "{z} − {y}"
        return line("e", template, self.e[output], p=self.p[output], z=self.z[output], y=self.y[output])

    def cost(self) -> Line:
        values = {name: getattr(self, name)[self.right] for name in "zype"}
        form = self.run.settings.cost_form
        if len(self.z) > 1:
            values |= {"top": self.z.max(), "S": self._total}
            template = "ln({S}) − ({z} − {top})" if form == "stable" else "−ln({p})"
        else:
            template = TWO_CLASSES[form] if self.run.data.classes else self._regression[0]
        about = Message("by_hand.right_class") if len(self.z) > 1 else None
        about = Message("by_hand.class_weight") if self.weights is not None else about
        template = template if self.weights is None else f"{{c}} × ({template})"
        return line(
            "cost",
            template,
            self.costs[self.row],
            self._trap(self.costs[self.row]) or about,
            **values,
            **self._weight,
        )

    def delta(self, output: int) -> Line:
        slope = "{e}" if self.run.data.classes else self._regression[1]
        template = f"{'' if self.weights is None else '{c} × '}{slope} / {{n}}"
        delta = self.deltas[output]
        return line("δ", template, delta, self._trap(delta), e=self.e[output], n=self.count, **self._weight)

    @property
    def _regression(self) -> tuple[str, str]:
        name = self.run.settings.cost
        return HUBER_BEYOND if name == "huber" and abs(self.e[0]) > 1 else REGRESSION[name]

    @property
    def _weight(self) -> dict[str, float]:
        return {} if self.weights is None else {"c": float(self.weights[0, self.row])}

    def _trap(self, result: float) -> Message | None:
        """Where the textbook form gives a NaN that the formula on paper would not."""
        is_naive = self.run.data.classes and self.run.settings.cost_form == "naive"
        return (
            Message("by_hand.log_of_zero")
            if is_naive and np.isnan(result) and np.isfinite(self.p).all()
            else None
        )

    def headline(self, output: int) -> str:
        answer = self.answer(output)
        return f"{answer[0].name} = {answer[0].result}" if answer else f"z = {number(self.z[output])}"
