"""A run in PyTorch, whose formulas are the engine's own."""

from collections.abc import Iterator
from string import digits

from ..core.norms import BatchNorm
from .program import NORM_LINES, Lines, Program

ACTIVATIONS = {"relu": "ReLU", "leaky_relu": "LeakyReLU", "tanh": "Tanh", "sigmoid": "Sigmoid"}
NORMS = {"batch": "BatchNorm1d", "layer": "LayerNorm"}
NORM_ATTRIBUTES = dict(zip(NORM_LINES, ("weight", "bias", "running_mean", "running_var"), strict=True))

_INIT_HINTS = {
    "auto": "nn.init.kaiming_normal_, nn.init.xavier_normal_",
    "he": "nn.init.kaiming_normal_",
    "xavier": "nn.init.xavier_normal_",
}
_COSTS = {
    "squared": "F.mse_loss(z, y)",
    "half_squared": "F.mse_loss(z, y) / 2",
    "absolute": "F.l1_loss(z, y)",
    "huber": "F.huber_loss(z, y)",
    "binary": "F.binary_cross_entropy_with_logits(z, y{})",
    "softmax": "F.cross_entropy(z, y{})",
}
_NAIVE_COSTS = {
    "binary": ("z.sigmoid()", "-y * p.log() - (1 - y) * (1 - p).log()"),
    "softmax": ("z.softmax(dim=1)", "-(y * p.log()).sum(dim=1, keepdim=True)"),
}


class PytorchProgram(Program):
    name, init_hints = "PyTorch", _INIT_HINTS

    def converted(self) -> str:
        return "torch.tensor({}, dtype=torch.get_default_dtype())"

    def standard_imports(self) -> set[str]:
        return super().standard_imports() | ({"copy"} if self.settings.patience else set())

    def setting_up(self) -> Lines:
        yield from super().setting_up()
        yield from ("import torch", "from torch import nn", "from torch.nn import functional as F")
        if self.dtype == "float64":
            yield from ("", "torch.set_default_dtype(torch.float64)")

    def building(self) -> Lines:
        if self.drops_out:
            yield f"torch.manual_seed({self.settings.seed})  {self.comment('masks')}"
        yield "model = nn.Sequential("
        yield from (f"    nn.{module}," for module in self._modules())
        yield ")"
        yield self.first_weights()
        yield "linears = [layer for layer in model if isinstance(layer, nn.Linear)]"
        yield "for number, layer in enumerate(linears, 1):"
        yield '    layer.weight.data = torch.tensor(app[f"W{number}"].T.copy())'
        yield '    layer.bias.data = torch.tensor(app[f"b{number}"])'
        if self.settings.start_norms or any(
            place >= self.model.linear_size for _, place, _ in self.settings.weight_edits
        ):
            for number, layer in enumerate(self.model.hidden, 1):
                for line in NORM_LINES[: {"none": 0, "layer": 2, "batch": 4}[layer.norm]]:
                    yield f'{self._tensor(f"{line}{number}")}.data = torch.tensor(app["{line}{number}"])'
        yield from self._optimizer()

    def functions(self) -> Iterator[Lines]:
        yield self._loss()
        mode = "model.eval()" if self.drops_out or self.model.spans_rows else "model"
        yield iter(["def outputs(x):", f"    return {mode}(x).detach().numpy()"])
        yield iter(["def cost(x, y):", f"    return loss({mode}(x), y).item()"])

    def stepping(self) -> Lines:
        settings = self.settings
        if self.drops_out or self.model.spans_rows:
            yield "model.train()"
        changes = {"lr": "rate_at(step)"} if self.rate_varies else {}
        if settings.conventions == "keras" and settings.optimizer == "adam":
            changes["eps"] = f"{self.optimizer.epsilon} / (1 - {self.optimizer.beta2} ** (step + 1)) ** 0.5"
        if changes:
            yield "for group in optimizer.param_groups:"
            yield from (f'    group["{name}"] = {value}' for name, value in changes.items())
        yield "optimizer.zero_grad()"
        total = f"loss(model({self.x}), {self.y})"
        penalties = [f"{settings.l1!r} * layer.weight.abs().sum()"] * bool(settings.l1)
        penalties += [f"{settings.l2!r} / 2 * layer.weight.square().sum()"] * (
            bool(settings.l2) and not self._decays
        )
        if penalties:
            yield f"penalty = sum({' + '.join(penalties)} for layer in linears)"
            total = f"({total} + penalty)"
        yield f"{total}.backward()"
        if settings.clip_norm:
            yield f"nn.utils.clip_grad_norm_(model.parameters(), {settings.clip_norm!r})"
        yield "optimizer.step()"

    def editing(self, name: str, index: tuple[int, ...], value: float) -> str:
        return f"{self._tensor(name)}.data{list(index[::-1])} = {value!r}"

    def snapshot(self) -> str:
        return "copy.deepcopy(model.state_dict())"

    def restoring(self) -> Lines:
        yield "model.load_state_dict(best)"

    @property
    def _decays(self) -> bool:
        """`weight_decay` is the L2 penalty, but clipping would not see it."""
        return bool(self.settings.l2) and not self.settings.clip_norm

    def _modules(self) -> Lines:
        norms = iter(self.model.norm_kinds)
        for inputs, layer in zip(self.model.sizes, self.model.hidden, strict=False):
            yield f"Linear({inputs}, {layer.units})"
            if layer.norm in NORMS:
                norm, constants = next(norms)[0], ""
                if self.settings.conventions == "keras":
                    constants = f", eps={norm.epsilon}" + (
                        f", momentum={norm.renewal}" if issubclass(norm, BatchNorm) else ""
                    )
                yield f"{NORMS[layer.norm]}({layer.units}{constants})"
            if layer.activation in ACTIVATIONS:
                yield f"{ACTIVATIONS[layer.activation]}()"
            if layer.dropout:
                yield f"Dropout({layer.dropout})"
        yield f"Linear({self.model.sizes[-2]}, {self.model.outputs})"

    def _tensor(self, name: str) -> str:
        line = name.rstrip(digits)
        linears = [index for index, module in enumerate(self._modules()) if module.startswith("Linear")]
        index = linears[int(name.removeprefix(line)) - 1] + (line in NORM_LINES)
        return f"model[{index}].{(NORM_ATTRIBUTES | {'W': 'weight', 'b': 'bias'})[line]}"

    def _optimizer(self) -> Lines:
        name, is_keras = self.settings.optimizer, self.settings.conventions == "keras"
        beta, beta2, epsilon = self.optimizer.momentum, self.optimizer.beta2, self.optimizer.epsilon
        kind, options = {
            "sgd": ("SGD", ""),
            "momentum": ("SGD", f", momentum={beta}"),
            "nesterov": ("SGD", f", momentum={beta}" + ", nesterov=True" * bool(beta)),
            "adagrad": ("Adagrad", f", initial_accumulator_value={epsilon}, eps=0" * is_keras),
            "rmsprop": ("RMSprop", f", alpha={beta2}" + f", eps={epsilon**0.5:.3g}" * is_keras),
            "adam": ("Adam", f", betas=({beta}, {beta2})"),
        }[name]
        if is_keras and (name == "rmsprop" or self.model.spans_rows):
            yield self.comment("keras_conventions")
        parameters = "model.parameters()"
        if self._decays:
            yield "weights = [w for w in model.parameters() if w.ndim == 2]"
            yield "others = [w for w in model.parameters() if w.ndim == 1]"
            yield f'groups = [{{"params": weights, "weight_decay": {self.settings.l2!r}}}, {{"params": others}}]'
            parameters = "groups"
        yield f"optimizer = torch.optim.{kind}({parameters}, lr={self.rate}{options})"

    def _loss(self) -> Lines:
        yield "def loss(z, y):"
        if self.is_naive:
            probabilities, costs = _NAIVE_COSTS[self.cost]
            yield f"    p = {probabilities}"
            yield f"    p = p * (p >= torch.finfo(p.dtype).tiny)  {self.comment('flush')}"
            yield f"    costs = {costs}"
            yield (
                f"    return ({self.row_weights('y')} * costs).mean()"
                if self.class_weights
                else "    return costs.mean()"
            )
        else:
            weights = self.row_weights("y") if self.cost == "binary" else "class_weights"
            yield f"    return {_COSTS[self.cost].format(f', weight={weights}' * bool(self.class_weights))}"
