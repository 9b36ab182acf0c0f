"""A run in plain NumPy, with the backward pass written out by hand."""

import re
from collections.abc import Iterator
from string import ascii_letters

import numpy as np

from ..core.activations import LEAK
from ..core.keras_conventions import NORMS_OF
from ..core.model import Hidden
from ..core.norms import BatchNorm
from .program import Lines, Program, indented, named_arrays

# The output for z, and the slope from the output a.
_ACTIVATIONS = {
    "relu": ("np.maximum({z}, 0)", "({a} > 0)"),
    "leaky_relu": (f"np.maximum({{z}}, {LEAK} * {{z}})", f"np.where({{a}} > 0, 1, {LEAK}).astype(x.dtype)"),
    "tanh": ("np.tanh({z})", "(1 - {a}**2)"),
    "sigmoid": ("1 / (1 + np.exp(-{z}))", "{a} * (1 - {a})"),
    "linear": ("{z}", ""),
}
_SIGMOID = "p = 1 / (1 + np.exp(-z))"
_SOFTMAX = ["z = z - z.max(axis=1, keepdims=True)", "p = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)"]
# Lines to begin with, each row's cost, and its slope by z.
_COSTS = {
    "squared": ([], "(z - y) ** 2", "2 * (z - y)"),
    "half_squared": ([], "(z - y) ** 2 / 2", "(z - y)"),
    "absolute": ([], "np.abs(z - y)", "np.sign(z - y)"),
    "huber": (["slope = np.clip(z - y, -1, 1)"], "slope * (z - y - slope / 2)", "slope"),
    "binary": ([_SIGMOID], "np.logaddexp(0, z) - y * z", "(p - y)"),
    "softmax": (
        _SOFTMAX,
        "np.log(np.exp(z).sum(axis=1, keepdims=True)) - (y * z).sum(axis=1, keepdims=True)",
        "(p - y)",
    ),
}
_NAIVE_COSTS = {
    "binary": (
        [_SIGMOID],
        "-y * np.log(p) - (1 - y) * np.log(1 - p)",
        "((1 - y) / (1 - p) - y / p) * p * (1 - p)",
    ),
    "softmax": (
        _SOFTMAX,
        "-(y * np.log(p)).sum(axis=1, keepdims=True)",
        "(-y / p + (y / p * p).sum(axis=1, keepdims=True)) * p",
    ),
}
_VELOCITY = "v[...] = {beta} * v + g"
_SQUARES = "s[...] = {beta2} * s + (1 - {beta2}) * g**2"
# How each one's memory changes, and its direction.
_OPTIMIZERS = {
    "sgd": ([], "g"),
    "momentum": ([_VELOCITY], "v"),
    "nesterov": ([_VELOCITY], "(g + {beta} * v)"),
    "adagrad": (["s += g**2"], "g / (np.sqrt(s) + {epsilon})"),
    "rmsprop": ([_SQUARES], "g / (np.sqrt(s) + {epsilon})"),
    "adam": (
        ["m[...] = {beta} * m + (1 - {beta}) * g", _SQUARES],
        "m / (1 - {beta} ** (step + 1)) / (np.sqrt(s / (1 - {beta2} ** (step + 1))) + {epsilon})",
    ),
}
_KERAS_DIRECTIONS = {
    "adagrad": "g / np.sqrt(s + {epsilon})",
    "rmsprop": "g / np.sqrt(s + {epsilon})",
    "adam": "m / (1 - {beta} ** (step + 1)) * (1 - {beta2} ** (step + 1)) ** 0.5 / (np.sqrt(s) + {epsilon})",
}


class NumpyProgram(Program):
    name, names_rate = "NumPy", True

    @property
    def arrays(self) -> list[str]:
        return list(named_arrays(self.run, np.empty(self.model.size)))

    @property
    def learned(self) -> list[str]:
        return [name for name in self.arrays if not name.startswith(("mean", "variance"))]

    def building(self) -> Lines:
        yield self.first_weights()
        for number in range(1, self.last + 1):
            names = [name for name in self.arrays if name.lstrip(ascii_letters) == str(number)]
            yield f"{', '.join(names)} = " + ", ".join(f'app["{name}"]' for name in names)
        if not self._is_plain:
            yield f"parameters = [{', '.join(self.learned)}]"
        for letter in self.optimizer.memories:
            yield f"all_{letter} = [np.zeros_like(w) for w in parameters]"
        if self.drops_out:
            yield f"random = np.random.default_rng({self.settings.seed})  {self.comment('masks')}"

    def functions(self) -> Iterator[Lines]:
        if self.model.hidden:
            yield self._outputs()
        first, costs, _ = self._cost_code()
        yield iter(
            [
                "def cost(x, y):",
                *indented([f"z = {self.outputs('x')}", *first, f"return float(np.mean({costs}))"]),
            ]
        )

    def outputs(self, x: str) -> str:
        return super().outputs(x) if self.model.hidden else f"{x} @ W1 + b1"

    def stepping(self) -> Lines:
        signals = [self.x]
        for number, layer in enumerate(self.model.hidden, 1):
            yield from self._forward(number, layer, signals[-1], training=True)
            signals.append(f"kept{number}" if layer.dropout else f"a{number}")
        yield f"z = {signals[-1]} @ W{self.last} + b{self.last}"
        first, _, slopes = self._cost_code()
        yield from (re.sub(r"\by\b", self.y, line) for line in first)
        slopes = re.sub(r"\by\b", self.y, slopes)
        yield f"d = {slopes} / len(z)  {self.comment('gradient')}"
        for number in range(self.last, 0, -1):
            yield f"dW{number}, db{number} = {signals[number - 1]}.T @ d, d.sum(axis=0)"
            if number > 1:
                yield from self._backward(number - 1, self.model.hidden[number - 2])
        yield from self._update()

    def editing(self, name: str, index: tuple[int, ...], value: float) -> str:
        return f"{name}{list(index)} = {value!r}"

    def snapshot(self) -> str:
        return f"[w.copy() for w in ({', '.join(self.arrays)})]"

    def restoring(self) -> Lines:
        yield f"{', '.join(self.arrays)} = best"

    def _outputs(self) -> Lines:
        yield "def outputs(x):"
        for number, layer in enumerate(self.model.hidden, 1):
            yield from indented(self._forward(number, layer, f"a{number - 1}" if number > 1 else "x", False))
        yield f"    return {f'a{self.last - 1}' if self.model.hidden else 'x'} @ W{self.last} + b{self.last}"

    @property
    def _is_plain(self) -> bool:
        return self.settings.optimizer == "sgd" and not self.settings.clip_norm

    def _cost_code(self) -> tuple[list[str], str, str]:
        first, costs, slopes = (_NAIVE_COSTS if self.is_naive else _COSTS)[self.cost]
        if self.is_naive:
            first = [*first, f"p = p * (p >= np.finfo(p.dtype).tiny)  {self.comment('flush')}"]
        if self.class_weights:
            return (
                [*first, f"weights = {self.row_weights('y')}"],
                f"weights * ({costs})",
                f"weights * {slopes}",
            )
        return first, costs, slopes

    def _forward(self, n: int, layer: Hidden, signal: str, training: bool) -> Lines:
        yield f"z{n} = {signal} @ W{n} + b{n}"
        if norm := NORMS_OF[self.settings.conventions].get(layer.norm):
            over = f"axis={0 if norm.spans_rows else 1}, keepdims=True"
            mean, variance = f"z{n}.mean({over})", f"z{n}.var({over})"
            if issubclass(norm, BatchNorm) and training:
                yield f"mean{n} += {norm.renewal} * (z{n}.mean(axis=0) - mean{n})  {self.comment('running')}"
                yield f"variance{n} += {norm.renewal} * (z{n}.var(axis=0, ddof={norm.lost_rows}) - variance{n})"
            elif norm.spans_rows:
                mean, variance = f"mean{n}", f"variance{n}"
            yield f"deviation{n} = np.sqrt({variance} + {norm.epsilon})"
            yield f"standard{n} = (z{n} - {mean}) / deviation{n}"
            yield f"z{n} = scale{n} * standard{n} + shift{n}"
        yield f"a{n} = {_ACTIVATIONS[layer.activation][0].format(z=f'z{n}')}"
        if layer.dropout and training:
            yield f"mask{n} = (random.random(a{n}.shape) >= {layer.dropout}).astype(x.dtype) / (1 - {layer.dropout})"
            yield f"kept{n} = a{n} * mask{n}"

    def _backward(self, n: int, layer: Hidden) -> Lines:
        slope = _ACTIVATIONS[layer.activation][1].format(a=f"a{n}")
        yield " * ".join(filter(None, [f"d = (d @ W{n + 1}.T)", f"mask{n}" * bool(layer.dropout), slope]))
        if layer.norm != "none":
            over = f"axis={0 if layer.norm == 'batch' else 1}, keepdims=True"
            yield f"dscale{n}, dshift{n} = (d * standard{n}).sum(axis=0), d.sum(axis=0)"
            yield f"d = d * scale{n}"
            yield f"d = (d - d.mean({over}) - standard{n} * (d * standard{n}).mean({over})) / deviation{n}"

    def _update(self) -> Lines:
        settings, optimizer = self.settings, self.optimizer
        penalties = [f"{settings.l1!r} * np.sign({{0}})"] * bool(settings.l1) + [
            f"{settings.l2!r} * {{0}}"
        ] * bool(settings.l2)
        for number in range(1, self.last + 1) if penalties else ():
            yield f"dW{number} += " + " + ".join(penalties).format(f"W{number}")
        rate = "rate_at(step)" if self.rate_varies else "learning_rate"
        if self._is_plain:
            yield from (f"{name} -= {rate} * d{name}" for name in self.learned)
            return
        gradients = f"[{', '.join(f'd{name}' for name in self.learned)}]"
        if settings.clip_norm:
            yield f"gradients = {gradients}"
            yield "length = np.sqrt(sum((g**2).sum() for g in gradients))"
            yield f"gradients = [g * np.minimum(1, {settings.clip_norm!r} / (length + 1e-6)) for g in gradients]"
            gradients = "gradients"
        remembering, direction = _OPTIMIZERS[settings.optimizer]
        if settings.conventions == "keras":
            direction = _KERAS_DIRECTIONS.get(settings.optimizer, direction)
        lists = ", ".join(["parameters", gradients, *(f"all_{letter}" for letter in optimizer.memories)])
        yield f"for {', '.join(['w', 'g', *optimizer.memories])} in zip({lists}):"
        for line in (*remembering, f"w -= {rate} * {direction}"):
            yield "    " + line.format(
                beta=optimizer.momentum, beta2=optimizer.beta2, epsilon=optimizer.epsilon
            )
