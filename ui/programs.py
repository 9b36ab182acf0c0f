"""A run as a program in the visitor's own framework, and a fix as the lines that change in it."""

from functools import partial

import streamlit as st

from engine import Experiment, Run
from engine.frameworks.exporting import PROGRAMS, difference, program
from lab.card import Card
from lab.exports.names import file_name
from lab.exports.programs import program_archive

from . import saving
from .text import language, plain, say, t
from .visitors import visitor

NOTEBOOK = """\
from descentlab import engine

run = engine.train(engine.Dataset.from_arrays(x, y), engine.from_model(model, optimizer))
print(engine.diagnose(run))"""


def _framework(run: Run) -> str:
    chosen = st.segmented_control(
        t("downloads.framework"),
        list(PROGRAMS),
        default="keras" if run.settings.conventions == "keras" else "numpy",
        format_func={name: framework.name for name, framework in PROGRAMS.items()}.__getitem__,
        required=True,
        key="framework",
        persist_state="session",
        label_visibility="collapsed",
    )
    return str(chosen)


def take_home(experiment: Experiment, run: Run) -> None:
    st.markdown(t("downloads.about_program"))
    with st.container(horizontal=True, vertical_alignment="center"):
        framework = _framework(run)
        name = file_name(experiment.source, f"-{framework}.zip")
        make = partial(program_archive, run, framework, language())
        saving.button(plain("downloads.program"), "download-program", name, make, primary=True)
    st.code(program(run, framework, language()), "python", height=420)


def fix_in_code(failed: Experiment, card: Card) -> None:
    assert card.fix is not None and card.fix_message is not None
    st.markdown(say(card.fix_message))
    if card.fix_parts:
        st.markdown("\n".join(f"- {say(message)}" for message in card.fix_parts))
    st.markdown(t("downloads.about_difference"))
    run = visitor().run(failed)
    lines = difference(run, visitor().run(card.fix.target), _framework(run), language())
    if lines:
        st.code("\n".join(lines), "diff", wrap_lines=True)
    else:
        st.info(t("downloads.no_difference"))


def bring_in() -> None:
    st.markdown(t("downloads.bring_in"))
    st.code(NOTEBOOK, "python", wrap_lines=True)
