"""The pieces of engine/core that a lesson may show, each a few lines beside the formula that they work out."""

import ast
import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

from engine import Message
from engine.core import (
    activations,
    costs,
    initializers,
    layers,
    naive_costs,
    norms,
    optimizers,
    penalties,
    scalers,
    schedules,
)
from engine.core.descent import Descent
from engine.core.network import Network

_SCALED = r"x' = \frac{x - %s}{%s}"
_OPTIMIZERS = {name: (kind.formula, kind.direction) for name, kind in optimizers.OPTIMIZERS.items()}
# A formula in LaTeX, and then the functions.
SNIPPETS: dict[str, tuple[Any, ...]] = _OPTIMIZERS | {
    "update": (r"w \leftarrow w - \text{rate} \cdot \text{direction}", Descent.update),
    "linear_forward": ("z = W x + b", layers.Linear.forward),
    "linear_backward": (
        r"g_W = g_z\,x^\top \qquad g_b = \sum_{\text{rows}} g_z \qquad g_x = W^\top g_z",
        layers.Linear.backward,
    ),
    "chain_rule": (
        r"\frac{\partial\,\text{cost}}{\partial\,\text{input}} ="
        r" \frac{\partial\,\text{cost}}{\partial\,\text{output}} \cdot"
        r" \frac{\partial\,\text{output}}{\partial\,\text{input}}",
        Network.backward,
    ),
    "mean_cost": (costs.MEAN + r"\text{cost of the row}", costs.Cost.measure),
    "squared_error": (costs.SquaredError.formula, costs.SquaredError.of_rows),
    "probability": (r"p = \frac{1}{1 + e^{-z}}", activations.sigmoid),
    "cross_entropy": (costs.SigmoidCrossEntropy.formula, costs.SigmoidCrossEntropy.of_rows),
    "softmax": (costs.SoftmaxCrossEntropy.formula, costs.SoftmaxCrossEntropy.of_rows),
    "naive_softmax": (
        naive_costs.NaiveSoftmaxCrossEntropy.formula,
        naive_costs.NaiveSoftmaxCrossEntropy.of_rows,
    ),
    "minmax": (_SCALED % (r"\min", r"\max - \min"), scalers.minmax, scalers.Scaler.transform),
    "zscore": (_SCALED % (r"\text{mean}", r"\text{deviation}"), scalers.zscore, scalers.Scaler.transform),
    "robust": (_SCALED % (r"\text{median}", r"Q_{75} - Q_{25}"), scalers.robust),
    "relu": (activations.Relu.formula, activations.Relu.forward, activations.Relu.backward),
    "sigmoid": (
        activations.Sigmoid.formula + r" \qquad g_z = g_a \cdot a\,(1 - a)",
        activations.Sigmoid.forward,
        activations.Sigmoid.backward,
    ),
    "first_weights": (r"w = \text{draw} \cdot \text{deviation}", initializers.drawn_parameters),
    "penalties": (r"g \leftarrow g + \lambda_1 \operatorname{sign} w + \lambda_2\,w", penalties.penalized),
    "dropout": (r"a \leftarrow \frac{a \cdot \text{mask}}{1 - \text{share}}", layers.Dropout.forward),
    "clipping": (
        r"g \leftarrow g \cdot \min\Bigl(\frac{\text{limit}}{\lVert g \rVert}, 1\Bigr)",
        penalties.clipped,
    ),
    "cosine": (r"\text{rate}_k = \text{rate} \cdot \frac{1 + \cos(\pi k / K)}{2}", schedules.cosine),
    "norm": (norms.Norm.formula, norms.Norm.forward, norms.Norm.statistics),
}


@dataclass(frozen=True)
class Snippet:
    title: Message
    formula: str  # LaTeX
    file: str
    code: str


def snippet(name: str) -> Snippet:
    formula, *functions = SNIPPETS[name]
    title = f"ui.choice.optimizer.{name}" if name in _OPTIMIZERS else f"lessons.snippet.{name}"
    file = functions[0].__module__.removeprefix("descentlab.").replace(".", "/") + ".py"
    return Snippet(Message(title), formula, file, "\n\n".join(map(_source, functions)))


def _source(function: Any) -> str:
    """Its own lines and comments, without the docstring: the formula says that here."""
    lines = textwrap.dedent(inspect.getsource(function)).splitlines()
    definition: Any = ast.parse("\n".join(lines)).body[0]
    if ast.get_docstring(definition):
        del lines[definition.body[0].lineno - 1 : definition.body[0].end_lineno]
    return "\n".join(lines)
