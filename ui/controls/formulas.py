"""The cost formula and the update rule that a run really uses."""

import streamlit as st

from engine import Run
from engine.core import costs, naive_costs

from ..text import t

_MEAN = r"\text{cost} = \frac{1}{n} \sum_{\text{rows}} "
_COSTS: dict[type, tuple[str, str]] = {
    costs.SquaredError: ("squared", _MEAN + "(z - y)^2"),
    costs.SigmoidCrossEntropy: ("stable", _MEAN + r"\bigl(\log(1 + e^{z}) - y\,z\bigr)"),
    costs.SoftmaxCrossEntropy: ("stable", _MEAN + r"\Bigl(\log \sum_c e^{z_c} - z_y\Bigr)"),
    naive_costs.NaiveSigmoidCrossEntropy: ("naive", _MEAN + r"\bigl(-y \log p - (1 - y) \log(1 - p)\bigr)"),
    naive_costs.NaiveSoftmaxCrossEntropy: ("naive", _MEAN + r"\Bigl(-\sum_c y_c \log p_c\Bigr)"),
}
_STEP = r"w \leftarrow w - \text{rate} \cdot "
_UPDATES = {
    "sgd": _STEP + "g",
    "momentum": r"v \leftarrow 0.9\,v + g \qquad " + _STEP + "v",
    "nesterov": r"v \leftarrow 0.9\,v + g \qquad " + _STEP + r"(g + 0.9\,v)",
    "adagrad": r"s \leftarrow s + g^2 \qquad " + _STEP + r"\frac{g}{\sqrt{s} + 10^{-10}}",
    "rmsprop": r"s \leftarrow 0.99\,s + 0.01\,g^2 \qquad " + _STEP + r"\frac{g}{\sqrt{s} + 10^{-8}}",
    "adam": r"\begin{gathered} m \leftarrow 0.9\,m + 0.1\,g \qquad s \leftarrow 0.999\,s + 0.001\,g^2 \\ "
    + _STEP
    + r"\frac{m / (1 - 0.9^t)}{\sqrt{s / (1 - 0.999^t)} + 10^{-8}} \end{gathered}",
}


def draw(run: Run) -> None:
    kind, cost = _COSTS[run.model.cost]
    settings = run.settings
    st.markdown(t(f"ui.formula.{kind}"))
    st.latex(cost)
    st.markdown(t("ui.formula.update"))
    penalties = rf" + {settings.l1:g}\,\mathrm{{sign}}(w)" * bool(
        settings.l1
    ) + rf" + {settings.l2:g}\,w" * bool(settings.l2)
    st.latex(r"g = \frac{\partial\,\text{cost}}{\partial w}" + penalties)
    st.latex(_UPDATES[settings.optimizer])
