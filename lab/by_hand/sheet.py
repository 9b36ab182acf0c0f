"""A worked step in five sections: one row's prediction, error and chain rule, then the batch's gradient and update."""

import numpy as np

from engine import Message, Run
from engine.runs.inspection import locate
from engine.worked_step import WorkedStep

from ..built_in_names import Name
from ..charts.names import unit_name
from .errors import Errors
from .lines import MOST_TERMS, Block, Factor, Line, Section, Table, few, given, line, number, operand, summed
from .units import Unit, gradient_of
from .updates import update_lines

# Up to this many hidden units, every one is worked out.
FEW_UNITS = 6


class Sheet:
    def __init__(self, run: Run, worked: WorkedStep, place: int = 0, row: int = 0) -> None:
        """For the weight or bias at this `place` in the flat vector, and this `row` of those that are listed."""
        self.run, self.worked, model = run, worked, run.model
        self.listed = min(len(worked.rows), MOST_TERMS)
        self.place, self.row = place if place < model.linear_size else 0, row if row < self.listed else 0
        self.positions = run.prepared.train.positions[worked.rows[: self.listed]]
        self.row_numbers = run.data.row_numbers[self.positions].tolist()
        self.layer, index, self.source = locate(model, self.place)
        self.unit, self.last = self._unit(self.layer, index), len(model.hidden)
        self.errors = Errors(run, worked, self.row, index if self.layer == self.last else 0)
        self.output = index if self.layer == self.last else self.errors.right
        self.is_whole = sum(model.sizes[1:-1]) <= FEW_UNITS
        every = [(layer, unit) for layer, size in enumerate(model.sizes[1:-1]) for unit in range(size)]
        own = [(self.layer - 1, self.source), (self.layer, index)]
        self.hidden = [self._unit(*at) for at in every if self.is_whole or at in own]

    def _unit(self, layer: int, index: int) -> Unit:
        return Unit(self.run, self.worked, layer, index, self.row)

    def _name(self, layer: int, index: int) -> str | Message:
        return unit_name(self.run, layer + 1, index)

    def sections(self) -> list[Section]:
        return [self.prediction(), self.error(), self.chain(), self.gradient(), self.update()]

    def prediction(self) -> Section:
        errors, blocks = self.errors, self._inputs()
        outputs = [self._unit(self.last, index) for index in errors.shown]
        for unit in (*self.hidden, *outputs):
            lines = unit.forward(
                self.source
                if unit.layer == self.layer
                else self.unit.index
                if unit.layer == self.layer + 1
                else None
            )
            if unit in outputs and len(outputs) == 1:
                lines += errors.answer(0)
            blocks.append(Block(self._name(unit.layer, unit.index), lines))
        if len(outputs) > 1:
            blocks.append(Block(Message("by_hand.softmax"), [errors.softmax_total()]))
            blocks += [Block(self._name(self.last, index), errors.answer(index)) for index in errors.shown]
        about = Message(
            "by_hand.about.prediction" if self.is_whole else "by_hand.about.prediction_part",
            row=self.row_numbers[self.row],
        )
        return Section("prediction", errors.headline(self.output), about, blocks)

    def _inputs(self) -> list[Block]:
        transform, x = self.run.prepared.transform, self.worked.stages[0].input[:, self.row]
        raw, scaler = self.run.data.select(self.positions[self.row : self.row + 1]), transform.input_scaler
        return [
            Block(
                Name(self.run.data, transform.names[at]),
                [
                    _scaled(
                        "x",
                        "{raw}",
                        transform.encoder.column(raw, at)[0],
                        scaler.center[at],
                        scaler.spread[at],
                        x[at],
                    )
                ],
            )
            for at in few(len(x), self.source if self.layer == 0 else None)
        ]

    def error(self) -> Section:
        errors, transform, data = self.errors, self.run.prepared.transform, self.run.data
        actual = data.actual[self.positions[self.row]]
        if data.classes:
            about = Message("by_hand.about.error_classes", label=Name(data, data.classes[int(actual)]))
            blocks = []
        else:
            about, scaler = Message("by_hand.about.error"), transform.target_scaler
            raw = "ln({raw})" if transform.log_target else "{raw}"
            blocks = [
                Block(
                    Name(data, data.target),
                    [_scaled("y", raw, actual, scaler.center[0], scaler.spread[0], errors.y[0])],
                )
            ]
        blocks += [Block(self._name(self.last, index), [errors.error(index)]) for index in errors.shown]
        blocks.append(Block(Message("by_hand.row_cost"), [errors.cost()]))
        return Section("error", f"e = {number(errors.e[self.output])}", about, blocks)

    def chain(self) -> Section:
        outputs = [self.output] if self.layer == self.last else self.errors.shown
        blocks = [Block(self._name(self.last, index), [self.errors.delta(index)]) for index in outputs]
        on_the_way = [
            one
            for one in self.hidden
            if one.layer > self.layer or (one.layer, one.index) == (self.layer, self.unit.index)
        ]
        on_the_way.sort(key=lambda one: -one.layer)
        blocks += [Block(self._name(one.layer, one.index), one.backward()) for one in on_the_way]
        letter, inputs, shares = "b" if self.source is None else "w", self._weighed_inputs(), self._shares()
        factors = [
            *self.unit.factors(),
            Factor(f"∂z/∂{letter}", number(inputs[self.row]), Message(f"by_hand.factor.input_{letter}")),
            Factor(f"∂cost/∂{letter}", number(shares[self.row]), Message("by_hand.factor.share")),
        ]
        about = Message("by_hand.about.chain", count=len(self.worked.rows))
        return Section("chain", factors[-1].value, about, blocks, factors)

    def _weighed_inputs(self) -> np.ndarray:
        """What the chosen weight multiplies, on each listed row."""
        return (
            np.ones(self.listed)
            if self.source is None
            else self.unit.linear.input[self.source, : self.listed]
        )

    def _deltas(self) -> np.ndarray:
        return gradient_of(self.unit.linear)[self.unit.index, : self.listed]

    def _shares(self) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._deltas() * self._weighed_inputs().astype(self.run.model.dtype)

    def gradient(self) -> Section:
        worked, count, listed = self.worked, len(self.worked.rows), slice(self.listed)
        costs, shares, left_out = self.errors.costs[listed], self._shares(), count - self.listed
        columns = (
            self.errors.errors[self.output, listed],
            costs,
            self._deltas(),
            self._weighed_inputs(),
            shares,
        )
        head = [
            Message(f"by_hand.column.{name}") for name in ("row", "error", "cost", "delta", "input", "share")
        ]
        rows: list[list[str | Message]] = [
            [str(row), *map(number, cells)] for row, *cells in zip(self.row_numbers, *columns, strict=True)
        ]

        def added(name: str, formula: str, values: np.ndarray, total: float) -> Line:
            return summed(
                name, formula, [(operand(value), value) for value in values.tolist()], total, left_out
            )

        total = added("cost", "", costs, worked.cost * count)
        mean = Line("cost", "Σ cost / n", f"({total.worked}) / {count}", number(worked.cost), total.about)
        gradient = added("g", "Σ δ × input", shares, worked.gradient[self.place])
        blocks = [
            Block(Message("by_hand.batch_cost"), [mean]),
            Block(Message("by_hand.section.gradient"), [gradient]),
        ]
        whole = count == len(self.run.prepared.train)
        about = Message("by_hand.about.gradient" if whole else "by_hand.about.gradient_batch", count=count)
        return Section(
            "gradient", f"g = {gradient.result}", about, blocks, table=Table([*head], rows, self.row)
        )

    def update(self) -> Section:
        run, worked = self.run, self.worked
        lines = update_lines(run.settings, run.rule, worked, self.place, self.source is None)
        about = Message(
            "by_hand.about.update_beyond" if worked.step >= run.planned_end else "by_hand.about.update"
        )
        result = f"{number(worked.parameters[self.place])} → {lines[-1].result}"
        return Section(
            "update", result, about, [Block(Message(f"ui.choice.optimizer.{run.settings.optimizer}"), lines)]
        )


def _scaled(name: str, template: str, raw: float, center: float, spread: float, result: float) -> Line:
    if (center, spread) != (0, 1):
        template = f"({template} − {{center}}) / {{spread}}"
    if template == "{raw}":
        return given(name, result)
    return line(name, template, result, raw=raw, center=center, spread=spread)
