"""What is read from another framework's model, layer by layer, on its way to becoming Settings."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ..core.activations import LEAK
from ..core.keras_conventions import NORMS_OF, OPTIMIZERS_OF
from ..core.norms import BatchNorm
from ..messages import InputError, Message
from ..settings import Dense, Settings

# The parts of a hidden layer, in the one order that the engine has.
_ORDER = ("linear", "norm", "activation", "dropout")


class Difference(UserWarning):
    """The rebuilt run departs from the framework's own in this way."""


class ImportedSettings(Settings):
    """Equal to plain settings of the same values. They only remember in whose terms to give advice."""

    framework: ClassVar[str]
    __hash__ = Settings.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and vars(self) == vars(other)


class PytorchSettings(ImportedSettings):
    framework = "pytorch"


class KerasSettings(ImportedSettings):
    framework = "keras"


def cannot(code: str, /, **values: Any) -> InputError:
    return InputError("importing.cannot", why=Message(f"importing.why.{code}", **values))


@dataclass
class Block:
    """A dense layer and what follows it."""

    weights: np.ndarray  # inputs x outputs
    biases: np.ndarray | None
    name: str
    parts: dict[str, Any] = field(default_factory=dict)


@dataclass
class Blueprint:
    blocks: list[Block] = field(default_factory=list)
    norms: list[list[np.ndarray]] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    differences: list[Message] = field(default_factory=list)
    # The constants that the model uses: their owner's name, their own, their value, and ours by convention.
    constants: list[tuple[str, str, float, dict[str, float]]] = field(default_factory=list)

    def add_dense(self, name: str, weights: np.ndarray, biases: np.ndarray | None) -> None:
        if not (np.isfinite(weights).all() and (biases is None or np.isfinite(biases).all())):
            raise cannot("not_finite", layer=name)
        self.blocks.append(Block(weights, biases, name))

    def add(self, name: str, part: str, value: Any) -> None:
        if not self.blocks or any(later in self.blocks[-1].parts for later in _ORDER[_ORDER.index(part) :]):
            raise cannot("order", layer=name)
        self.blocks[-1].parts[part] = value

    def add_activation(self, name: str, activation: str, slope: float = LEAK) -> None:
        if not math.isclose(slope, LEAK, rel_tol=1e-6):
            raise cannot("slope", layer=name, slope=slope, ours=LEAK)
        if activation != "linear":
            self.add(name, "activation", activation)

    def add_norm(
        self, name: str, kind: str, lines: list[np.ndarray], epsilon: float, renewal: float = 0
    ) -> None:
        self.add(name, "norm", kind)
        self.norms.append(lines)
        norms = {convention: table[kind] for convention, table in NORMS_OF.items()}
        self.constants.append((name, "ε", epsilon, {key: norm.epsilon for key, norm in norms.items()}))
        renewals = {key: norm.renewal for key, norm in norms.items() if issubclass(norm, BatchNorm)}
        if renewals:
            self.constants.append((name, "momentum", renewal, renewals))

    def add_dropout(self, name: str, share: float) -> None:
        if share:
            self.add(name, "dropout", share)
            self.differs("masks")

    def add_optimizer(self, name: str, kind: str, epsilon: float | None = None, **fields: Any) -> None:
        """`epsilon` is in the form of the engine's optimizer under the convention that it fits."""
        usual_beta2 = OPTIMIZERS_OF["pytorch"][kind].usual_beta2
        self.fields |= (
            fields | {"optimizer": kind} | ({"beta2": None} if fields.get("beta2") == usual_beta2 else {})
        )
        if epsilon is not None:
            self.constants.append(
                (name, "ε", epsilon, {key: table[kind].epsilon for key, table in OPTIMIZERS_OF.items()})
            )

    def differs(self, code: str, /, **values: Any) -> None:
        self.differences.append(Message(f"importing.differs.{code}", **values))

    @property
    def outputs(self) -> int:
        return int(self.blocks[-1].weights.shape[1])

    def take_last_activation(self) -> str | None:
        """A last sigmoid or softmax belongs to the cost, and not to a layer."""
        if not self.blocks:
            raise cannot("no_dense")
        last = self.blocks[-1]
        activation: str | None = last.parts.pop("activation", None)
        allowed = (None, "sigmoid") if self.outputs == 1 else (None, "softmax", "log_softmax")
        if activation not in allowed or last.parts:
            raise cannot("ending", part=activation or next(iter(last.parts)), count=self.outputs)
        return activation

    def settings(self, kind: type[ImportedSettings], changes: dict[str, Any]) -> Settings:
        *hidden, _ = self.blocks
        for block in self.blocks:
            # A batch norm takes the mean away again, so the bias before it does nothing.
            if block.biases is None and block.parts.get("norm") != "batch":
                raise cannot("no_bias", layer=block.name)
            if block.parts.get("activation") in ("softmax", "log_softmax"):
                raise cannot("layer", layer=block.parts["activation"])
        dtype = self.blocks[0].weights.dtype.name
        if dtype not in ("float32", "float64"):
            raise cannot("precision", precision=dtype)
        bare: dict[str, Any] = {"activation": "linear"}
        own: dict[str, Any] = {
            "hidden": tuple(Dense(block.weights.shape[1], **bare | block.parts) for block in hidden),
            "start": [
                (block.weights, np.zeros(block.weights.shape[1]) if block.biases is None else block.biases)
                for block in self.blocks
            ],
            "start_norms": self.norms or None,
            "precision": dtype,
            "two_outputs": self.outputs == 2,
            "conventions": self._conventions(kind.framework),
            "normalization": "none",
            "test_fraction": 0,
        }
        return kind(**own | self.fields | changes)

    def _conventions(self, own: str) -> str:
        """Those that fit the most of the model's constants, or else its framework's own. The others are differences."""

        def misfits(convention: str) -> list[tuple[str, str, float, float]]:
            found = [(owner, name, value, ours[convention]) for owner, name, value, ours in self.constants]
            return [one for one in found if not math.isclose(one[2], one[3], rel_tol=1e-6)]

        chosen = min(NORMS_OF, key=lambda convention: (len(misfits(convention)), convention != own))
        for owner, name, value, ours in misfits(chosen):
            self.differs("constant", owner=owner, name=name, value=float(value), ours=ours)
        return chosen
