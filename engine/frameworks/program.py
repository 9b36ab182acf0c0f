"""A run as a short program, with only what that run uses. This is the outline that every framework fills in."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..core.costs import CrossEntropy
from ..messages import Message
from ..runs.run import Run
from .table_code import TableCode, literal

type Lines = Iterator[str]

# The order of the rows is stored for this many of them. A longer run goes through those epochs again.
MOST_ORDERED_ROWS = 20_000_000

NORM_LINES = ("scale", "shift", "mean", "variance")

_SCHEDULES = {
    "step": "{decay} ** (step // {steps})",
    "exponential": "{decay} ** (step / {steps})",
    "cosine": "(1 + math.cos(math.pi * min(step / {steps}, 1))) / 2",
}


def indented(lines: Iterable[str]) -> Lines:
    return (f"    {line}" if line else line for line in lines)


def epochs_of(run: Run) -> tuple[int, int]:
    """How many epochs the run begins, and for how many of them the order is stored."""
    epochs = math.ceil(run.settings.steps / run.batches.per_epoch)
    return epochs, min(epochs, max(1, MOST_ORDERED_ROWS // len(run.prepared.train)))


class Program:
    """A subclass's code defines `outputs(x)` and `cost(x, y)`, as for a prediction, and makes one step."""

    name: str
    init_hints: Mapping[str, str] = {}  # how this framework draws first weights of each kind

    def __init__(self, run: Run, language: str = "en") -> None:
        self.run, self.settings, self.model, self.language = run, run.settings, run.model, language
        self.table, self.optimizer = TableCode(run, self.comment), run.rule.optimizer
        self.dtype, self.last = run.settings.precision, len(run.model.hidden) + 1
        self.has_batches = run.batches.per_epoch > 1
        self.x, self.y = ("x[rows]", "y[rows]") if self.has_batches else ("x", "y")
        self.is_naive = bool(run.data.classes) and run.settings.cost_form == "naive"
        self.drops_out = any(layer.dropout for layer in run.model.hidden)
        self.edits = [edit for edit in run.settings.weight_edits if 0 < edit[0] <= run.settings.steps]
        self.rate_varies = bool(
            run.settings.rate_changes or run.settings.schedule != "constant" or run.settings.warmup
        )
        cost = run.model.cost
        self.class_weights = cost.class_weights if isinstance(cost, CrossEntropy) else None
        # The name of the cost, in which classes count as "binary" or "softmax".
        self.cost = (
            ("softmax" if self.model.outputs > 1 else "binary") if run.data.classes else run.settings.cost
        )

    def text(self) -> str:
        blocks = [
            self._opening(),
            self.table.reading(),
            self.table.encoding(),
            self.table.scaling(),
            self.table.preparing(self.converted()),
            self._choices(),
            self.building(),
            *self.functions(),
            self._schedule(),
            self._loop(),
            self._ending(),
        ]
        return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"

    def comment(self, name: str, /, **values: Any) -> str:
        return f"# {Message(f'program.comment.{name}', **values).sentence(self.language)}"

    def converted(self) -> str:
        return f'{{}}.astype("{self.dtype}")'

    def setting_up(self) -> Lines:
        """After the standard library's imports."""
        yield from ("import numpy as np", "import pandas as pd")

    def standard_imports(self) -> set[str]:
        return {"math"} if self.settings.schedule == "cosine" else set()

    def building(self) -> Lines:
        """The model with its first weights, and the optimizer."""
        raise NotImplementedError

    def functions(self) -> Iterator[Lines]:
        raise NotImplementedError

    def stepping(self) -> Lines:
        raise NotImplementedError

    def editing(self, name: str, index: tuple[int, ...], value: float) -> str:
        """`name` is an array's in run.npz, and `index` is into that array."""
        raise NotImplementedError

    def snapshot(self) -> str:
        raise NotImplementedError

    def restoring(self) -> Lines:
        raise NotImplementedError

    def outputs(self, x: str) -> str:
        return f"outputs({x})"

    def first_weights(self) -> str:
        how = "given" if self.settings.start else self.settings.init
        comment = self.comment("first_weights", how=Message(f"program.init.{how}"))
        return f"{comment} {self.init_hints.get(how, '')}".rstrip()

    @property
    def rate(self) -> str:
        """The first rate, where an optimizer is made."""
        return "learning_rate" if self.names_rate else repr(self.settings.learning_rate)

    @property
    def names_rate(self) -> bool:
        return self.rate_varies

    def row_weights(self, y: str) -> str:
        """rows x 1."""
        if self.cost == "binary":
            return f"(class_weights[0] * (1 - {y}) + class_weights[1] * {y})"
        return f"({y} @ class_weights)[:, None]"

    def _opening(self) -> Lines:
        yield self.comment("about")
        yield from (f"import {name}" for name in sorted(self.standard_imports()))
        yield from ("from pathlib import Path", "")
        yield from self.setting_up()

    def _choices(self) -> Lines:
        yield "x, y = prepared(train)"
        if self.names_rate:
            yield f"learning_rate = {self.settings.learning_rate!r}"
        yield f"steps = {self.settings.steps}"
        if self.has_batches:
            yield f"batch_size = {self.run.batches.size}"
            yield f'orders = app["orders"]  {self.comment("orders")}'
        if self.class_weights:
            weights = self.converted().format(f"np.array({list(self.class_weights)})")
            yield f"class_weights = {weights}  {self.comment('class_weights')}"

    def _schedule(self) -> Lines:
        if not self.rate_varies:
            return
        settings = self.settings
        yield "def rate_at(step):"
        yield "    rate = learning_rate"
        for since, rate in settings.rate_changes:
            yield from (f"    if step >= {since}:", f"        rate = {rate!r}")
        if share := _SCHEDULES.get(settings.schedule):
            yield f"    rate *= {share.format(decay=settings.decay, steps=settings.decay_steps)}"
        if settings.warmup:
            yield f"    rate *= min(1, (step + 1) / {settings.warmup})"
        yield "    return rate"

    def _loop(self) -> Lines:
        if self.settings.patience:
            yield "x_validation, y_validation = prepared(validation)"
            yield f"lowest, best_step, best = cost(x_validation, y_validation), 0, {self.snapshot()}"
        yield "for step in range(steps):"
        yield from indented(self._one_step())
        if self.settings.patience:
            yield from self.restoring()

    def _one_step(self) -> Lines:
        yield "if step % max(1, steps // 10) == 0:"
        yield '    print(f"step {step}: cost {cost(x, y):.6g}")'
        if self.has_batches:
            needed, stored = epochs_of(self.run)
            yield "epoch, batch = divmod(step, -(-len(x) // batch_size))"
            if stored < needed:
                yield f"epoch %= len(orders)  {self.comment('orders_repeat', epochs=stored)}"
            yield "rows = orders[epoch, batch * batch_size : (batch + 1) * batch_size]"
        yield from self.stepping()
        for step, place, value in self.edits:
            yield f"if step + 1 == {step}:  {self.comment('edit')}"
            yield f"    {self.editing(*self._place(place), value)}"
        if patience := self.settings.patience:
            yield "if (now := cost(x_validation, y_validation)) < lowest:"
            yield f"    lowest, best_step, best = now, step + 1, {self.snapshot()}"
            yield f"if step + 1 - best_step >= {patience}:  {self.comment('patience')}"
            yield "    break"

    def _place(self, place: int) -> tuple[str, tuple[int, ...]]:
        places = named_arrays(self.run, np.arange(self.model.size))
        return next(
            (name, tuple(found[0].tolist()))
            for name, array in places.items()
            if len(found := np.argwhere(array == place))
        )

    def _ending(self) -> Lines:
        rows = "test" if self.run.prepared.test else "train"
        yield f"z = {self.outputs(f'prepared({rows}.head(1))[0]')}"
        actual = f"{rows}[{literal(self.run.data.target)}].iloc[0]"
        yield f'print("one row: predicted", {self.table.answer("z")}, "actual", {actual})'
        if self.run.prepared.test:
            yield 'print("test cost:", cost(*prepared(test)))'
        yield 'print("final cost:", cost(x, y))'


def named_arrays(run: Run, flat: np.ndarray) -> dict[str, np.ndarray]:
    """A flat vector under the programs' names: W1 as inputs x outputs, b1, scale1, shift1, mean1, variance1."""
    arrays: dict[str, np.ndarray] = {}
    for number, (weights, biases) in enumerate(run.model.unpack(flat), 1):
        arrays |= {f"W{number}": weights, f"b{number}": biases}
    normed = [number for number, layer in enumerate(run.model.hidden, 1) if layer.norm != "none"]
    for number, lines in zip(normed, run.model.norms(flat), strict=True):
        arrays |= {f"{name}{number}": line for name, line in zip(NORM_LINES, lines, strict=False)}
    return arrays
