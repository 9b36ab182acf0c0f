"""A run in Keras 3, on any of its backends. Where Keras has other conventions, the program sets the run's."""

from collections.abc import Iterator
from string import digits

import numpy as np

from ..core.activations import LEAK
from ..core.norms import BatchNorm
from .program import Lines, Program, named_arrays

_INIT_HINTS = {
    "auto": 'kernel_initializer="he_normal", "glorot_normal"',
    "he": 'kernel_initializer="he_normal"',
    "xavier": 'kernel_initializer="glorot_normal"',
}
_COSTS = {
    "squared": "keras.losses.MeanSquaredError()",
    "absolute": "keras.losses.MeanAbsoluteError()",
    "huber": "keras.losses.Huber()",
    "binary": "keras.losses.BinaryCrossentropy(from_logits=True)",
    "softmax": "keras.losses.CategoricalCrossentropy(from_logits=True)",
}
_NAIVE_COSTS = {
    "binary": ("ops.sigmoid(z)", "-y * ops.log(p) - (1 - y) * ops.log(1 - p)"),
    "softmax": ("ops.softmax(z)", "-y * ops.log(p)"),
}


class KerasProgram(Program):
    name, init_hints = "Keras", _INIT_HINTS

    def standard_imports(self) -> set[str]:
        return super().standard_imports() | ({"os"} if self.dtype == "float64" else set())

    def setting_up(self) -> Lines:
        if self.dtype == "float64":
            yield from (f'os.environ["KERAS_X64_MODE"] = "explicit_x64"  {self.comment("x64")}', "")
        yield "import keras"
        yield from super().setting_up()
        yield "from keras import layers, ops"
        if self.dtype == "float64":
            yield from ("", 'keras.config.set_floatx("float64")', 'keras.config.set_dtype_policy("float64")')

    def building(self) -> Lines:
        if self.drops_out:
            yield f"keras.utils.set_random_seed({self.settings.seed % 2**32})  {self.comment('masks')}"
        if self.settings.l1 or self.settings.l2:
            # Keras's L2 penalty has no factor of a half.
            yield f"penalty = keras.regularizers.L1L2(l1={self.settings.l1!r}, l2={self.settings.l2!r} / 2)"
        yield "model = keras.Sequential(["
        yield f"    keras.Input(({self.model.inputs},)),"
        yield from (f"    layers.{layer}," for layer in self._layers())
        yield "])"
        yield self.first_weights()
        names = ", ".join(f'"{name}"' for name in self._weight_names())
        yield f"model.set_weights([app[name] for name in ({names})])"
        yield from ("", *self._loss(), self._optimizer())
        yield f"model.compile(optimizer, loss{', run_eagerly=True' * self._moves_epsilon})"
        if self._rescales_variance:
            yield "norms = [layer for layer in model.layers if isinstance(layer, layers.BatchNormalization)]"

    def functions(self) -> Iterator[Lines]:
        yield iter(["def outputs(x):", "    return ops.convert_to_numpy(model(x, training=False))"])
        yield iter(["def cost(x, y):", f"    return float(loss(y, outputs(x){self._weights('y')}))"])

    def stepping(self) -> Lines:
        if self.rate_varies:
            if self.settings.optimizer in ("momentum", "nesterov") and self.optimizer.momentum:
                yield f"if step and rate_at(step - 1):  {self.comment('keras_momentum')}"
                yield "    for velocity in optimizer.momentums:"
                yield "        velocity.assign(velocity * (rate_at(step) / rate_at(step - 1)))"
            yield "optimizer.learning_rate = rate_at(step)"
        if self._moves_epsilon:
            epsilon = f"{self.optimizer.epsilon} * (1 - {self.optimizer.beta2} ** (step + 1)) ** 0.5"
            yield f"optimizer.epsilon = {epsilon}  {self.comment('keras_epsilon')}"
        if self._rescales_variance:
            yield "before = [ops.copy(norm.moving_variance) for norm in norms]"
        yield f"model.train_on_batch({self.x}, {self.y}{self._weights(self.y)})"
        if self._rescales_variance:
            share = f"(norm.moving_variance - norm.momentum * old) / (len({'rows' if self.has_batches else 'x'}) - 1)"
            yield f"for norm, old in zip(norms, before):  {self.comment('keras_variance')}"
            yield f"    norm.moving_variance.assign_add({share})"

    def editing(self, name: str, index: tuple[int, ...], value: float) -> str:
        variable = f"model.weights[{self._weight_names().index(name)}]"
        return f"{variable}.assign(ops.scatter_update(ops.copy({variable}), [{list(index)}], [{value!r}]))"

    def snapshot(self) -> str:
        return "model.get_weights()"

    def restoring(self) -> Lines:
        yield "model.set_weights(best)"

    @property
    def _moves_epsilon(self) -> bool:
        return self.settings.conventions != "keras" and self.settings.optimizer == "adam"

    @property
    def _rescales_variance(self) -> bool:
        return self.settings.conventions != "keras" and self.model.spans_rows

    def _weights(self, y: str) -> str:
        return f", sample_weight={self.row_weights(y)}[:, 0]" if self.class_weights else ""

    def _weight_names(self) -> list[str]:
        names = named_arrays(self.run, np.empty(self.model.size))
        return sorted(names, key=lambda name: int(name.removeprefix(name.rstrip(digits))))

    def _layers(self) -> Lines:
        penalty = ", kernel_regularizer=penalty" * bool(self.settings.l1 or self.settings.l2)
        norms = iter(self.model.norm_kinds)
        for layer in self.model.hidden:
            is_inline = layer.norm == "none" and layer.activation not in ("leaky_relu", "linear")
            activation = f', activation="{layer.activation}"' * is_inline
            yield f"Dense({layer.units}{activation}{penalty})"
            if layer.norm != "none":
                norm = next(norms)[0]
                momentum = f"momentum={1 - norm.renewal}, " if issubclass(norm, BatchNorm) else ""
                yield f"{layer.norm.title()}Normalization({momentum}epsilon={norm.epsilon})"
            if layer.activation == "leaky_relu":
                yield f"LeakyReLU({LEAK})"
            elif not is_inline and layer.activation != "linear":
                yield f'Activation("{layer.activation}")'
            if layer.dropout:
                yield f"Dropout({layer.dropout})"
        yield f"Dense({self.model.outputs}{penalty})"

    def _optimizer(self) -> str:
        beta, beta2, epsilon = self.optimizer.momentum, self.optimizer.beta2, self.optimizer.epsilon
        own = self.settings.conventions != "keras"
        # Keras's Adagrad and RMSprop add ε under the root.
        kind, options = {
            "sgd": ("SGD", ""),
            "momentum": ("SGD", f", momentum={beta}"),
            "nesterov": ("SGD", f", momentum={beta}, nesterov=True"),
            "adagrad": ("Adagrad", f", initial_accumulator_value=0, epsilon={epsilon**2:g}" * own),
            "rmsprop": ("RMSprop", f", rho={beta2}" + f", epsilon={epsilon**2:g}" * own),
            "adam": ("Adam", f", beta_1={beta}, beta_2={beta2}" + f", epsilon={epsilon}" * own),
        }[self.settings.optimizer]
        if self.settings.clip_norm:
            options += f", global_clipnorm={self.settings.clip_norm!r}"
        return f"optimizer = keras.optimizers.{kind}(learning_rate={self.rate}{options})"

    def _loss(self) -> Lines:
        if self.cost in _COSTS and not self.is_naive:
            yield f"loss = {_COSTS[self.cost]}"
            return
        yield from (
            "",
            f"class {'NaiveCrossEntropy' if self.is_naive else 'HalfSquaredError'}(keras.losses.Loss):",
        )
        yield "    def call(self, y, z):"
        if self.is_naive:
            probabilities, costs = _NAIVE_COSTS[self.cost]
            yield f"        p = {probabilities}"
            yield f"        p = p * ops.cast(p >= np.finfo(x.dtype).tiny.item(), x.dtype.name)  {self.comment('flush')}"
            yield f"        return ops.sum({costs}, axis=1)"
        else:
            yield "        return ops.sum((z - y) ** 2 / 2, axis=1)"
        yield from ("", "", f"loss = {'NaiveCrossEntropy' if self.is_naive else 'HalfSquaredError'}()")
