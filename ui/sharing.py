"""Passing a run or a race on: as a link, a saved file, or a report."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from engine import Experiment, Upload
from engine.experiment import needed
from engine.stored import saved
from lab import long_starts, threshold_link
from lab.exports.names import file_name
from lab.sharing import is_loopback, link_form, query_of

from . import components, navigation, report_dialog, saving, state
from .controls import tools
from .lessons import teachers
from .text import language, plain, t
from .visitors import visitor


def tool(experiments: Sequence[Experiment], is_race: bool = False) -> None:
    """For one experiment, or for the one to six of a race."""
    tools.tool(t("sharing.button"), "share", "share", partial(_dialog, experiments, is_race))


def _dialog(experiments: Sequence[Experiment], is_race: bool) -> None:
    link, file, report = st.tabs([t(f"sharing.{name}.tab") for name in ("link", "saved", "report")])
    with link:
        _link(experiments, is_race)
    with file:
        _saved_file(experiments)
    with report:
        report_dialog.draw(experiments)


def _link(experiments: Sequence[Experiment], is_race: bool) -> None:
    if not long_starts.fits(query := query_of(experiments, is_race)):
        st.info(t("sharing.link.too_long"), icon=":material/link_off:")
        return
    address, source = navigation.address(), experiments[0].source
    if isinstance(source, Upload):
        st.markdown(t("sharing.link.no_data_upload", file=source.file))
    else:
        st.markdown(t("sharing.link.about_race" if is_race else "sharing.link.about"))
    form = link_form(address, query, state.query(), language())
    components.mount("link", "share-link", form)
    if not is_race:
        teachers.offer_starter(experiments[0])
    if is_loopback(address):
        st.warning(t("sharing.link.loopback", host=urlsplit(address).hostname), icon=":material/lan:")


def _saved_file(experiments: Sequence[Experiment]) -> None:
    source = experiments[0].source
    names, held = needed(source), visitor().files.held(source)
    st.markdown(
        t("sharing.saved.about_upload", files=list(names.values())) if names else t("sharing.saved.about")
    )
    files = {digest: file.content for digest, file in held.items()}
    contents = saved.Saved(experiments, files, state.query().get(threshold_link.PARAMETER))
    saving.button(
        plain("sharing.saved.download"),
        "save-file",
        file_name(source, saved.SUFFIX),
        partial(saved.packing, contents),
        primary=True,
        disabled=len(held) < len(names),
    )
