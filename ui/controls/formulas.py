"""The cost formula and the update rule that a run really uses."""

import streamlit as st

from engine import Run

from ..text import t


def draw(run: Run) -> None:
    settings = run.settings
    kind = settings.cost_form if run.data.classes else "regression"
    st.markdown(t(f"ui.formula.{kind}"))
    st.latex(run.model.cost.formula)
    st.markdown(t("ui.formula.update"))
    penalties = rf" + {settings.l1:g}\,\mathrm{{sign}}(w)" * bool(
        settings.l1
    ) + rf" + {settings.l2:g}\,w" * bool(settings.l2)
    st.latex(r"g = \frac{\partial\,\text{cost}}{\partial w}" + penalties)
    st.latex(run.rule.optimizer.formula)
