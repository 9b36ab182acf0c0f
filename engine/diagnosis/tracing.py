"""NaN spreads to all that it touches, so by the time it is seen, its source is hidden. A replay finds it."""

import numpy as np

from ..core.layers import Linear
from ..core.naive_costs import NaiveSigmoidCrossEntropy, NaiveSoftmaxCrossEntropy
from ..messages import Message
from ..runs.inspection import training_pass
from ..runs.run import Run, first_true
from .findings import Trace


def trace(run: Run) -> Trace | None:
    if (seen_at := run.diverged_at) is None:
        return None
    # The cost is measured before each update, so the update before may be the first to go wrong.
    for step in range(max(0, seen_at - 1), seen_at + 1):
        with np.errstate(all="ignore"):
            found = _first_fault(run, step, step == seen_at)
        if found:
            layer, operation, values = found
            largest = float(np.finfo(run.model.dtype).max)
            facts = {
                "step": step,
                "layer": layer,
                "limit": largest,
                "precision": run.settings.precision,
            } | values
            return Trace(step, layer, operation, [Message(f"trace.{operation}", **facts), *_spread(run)])
    return None


def _first_fault(run: Run, step: int, cost_failed: bool) -> tuple[int, str, dict[str, float]] | None:
    """One update, in the order of its arithmetic: each layer, the cost, each gradient, and the step itself."""
    parameters, batch = run.parameters(step), run.batches.at(step)
    x, y = batch[:2]
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        return 1, "input", {}
    worked = training_pass(run.model, parameters, batch)
    z, layers = worked.stages[-1].output, run.model.layers(parameters)
    if cost_failed or not np.isfinite(z).all():
        for stage in worked.stages:
            if not np.isfinite(stage.output).all():
                facts = {"weight": _extreme(layers[stage.number - 1]), "input": _extreme(stage.input)}
                return stage.number, "product" if isinstance(stage.layer, Linear) else "norm", facts
        return len(layers), *_cost_fault(run, z, y)
    gradients = run.model.layers(worked.gradient)
    for number, gradient in reversed(list(enumerate(gradients, 1))):
        if not np.isfinite(gradient).all():
            return number, "gradient", {"output": _extreme(z), "weight": _extreme(parameters)}
    for number, weights in enumerate(run.model.layers(run.parameters(step + 1)), 1):
        if not np.isfinite(weights).all():
            return (
                number,
                "update",
                {"gradient": _extreme(gradients[number - 1]), "rate": run.settings.rate_at(step)},
            )
    return None


def _cost_fault(run: Run, z: np.ndarray, y: np.ndarray) -> tuple[str, dict[str, float]]:
    cost = run.model.cost
    if cost.unit_power == 2:
        return "square", {"error": _extreme(z.astype(np.float64) - y)}
    if isinstance(cost, NaiveSoftmaxCrossEntropy):
        return "log_softmax", {"distance": float(np.ptp(z, axis=0).max())}
    if isinstance(cost, NaiveSigmoidCrossEntropy):
        p = cost.probabilities(z)
        return "log_sigmoid", {"output": _extreme(z[(p == 0) | (p == 1)])}
    return "sum", {"output": _extreme(z)}


def _spread(run: Run) -> list[Message]:
    if (nan_at := first_true(np.isnan(run.cost))) is None:
        return [Message("trace.no_nan_yet")]
    messages, last = [], min(nan_at + 1, run.last_step)
    if nan_at != run.diverged_at:
        messages.append(Message("trace.infinite_to_nan", step=nan_at))
    broken = int((~np.isfinite(run.parameters(last))).sum())
    return [*messages, Message("trace.spread", step=last, broken=broken, total=run.model.size)]


def _extreme(values: np.ndarray) -> float:
    """The finite value that is furthest from zero."""
    finite = values[np.isfinite(values)]
    return float(finite[np.abs(finite).argmax()]) if finite.size else float("inf")
