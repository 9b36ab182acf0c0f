"""Passing a run or a race on: as a link, a saved file, or a report."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from engine import Experiment, Upload
from lab import presentation
from lab.exports import saved
from lab.exports.names import file_name
from lab.files import needed
from lab.sharing import LONGEST_LINK, is_loopback, link_to, query_of

from . import jobs, state, uploads
from . import report_dialog as report_dialog
from .controls import tools
from .datapage import tasks
from .reopening import open_saved
from .text import plain, t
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
    address, source = st.context.url or "", experiments[0].source
    st.markdown(t("sharing.link.about_race" if is_race else "sharing.link.about"))
    place = st.container()
    options = _teacher_options() | {"lang": st.query_params.get("lang", "")}
    link = link_to(
        address, query_of(experiments, is_race) | {name: text for name, text in options.items() if text}
    )
    with place:
        with st.container(key="share-link"):
            st.code(link, None, wrap_lines=True)
        if isinstance(source, Upload):
            st.info(t("sharing.link.no_data_upload", file=source.file), icon=":material/lock:")
        else:
            st.caption(t("sharing.link.no_data"))
        if is_loopback(address):
            st.warning(t("sharing.link.loopback", host=urlsplit(address).hostname), icon=":material/lan:")
        if len(link) > LONGEST_LINK:
            st.warning(t("sharing.link.long", count=len(link)))


def _teacher_options() -> dict[str, str]:
    with st.expander(t("sharing.link.teacher")):
        hidden = st.pills(
            t("sharing.link.hide"),
            presentation.HIDEABLE,
            selection_mode="multi",
            default=[control for control in presentation.HIDEABLE if state.is_hidden(control)],
            format_func={
                control: t(f"sharing.control.{control}") for control in presentation.HIDEABLE
            }.__getitem__,
            key="share-hide",
            persist_state="session",
        )
        assignment = st.text_area(
            t("sharing.link.assignment"),
            presentation.task(state.query()),
            max_chars=presentation.MAX_TASK,
            placeholder=plain("sharing.link.example"),
            help=t("sharing.link.assignment_help"),
            key="share-assignment",
            persist_state="session",
        )
    return {"hide": ",".join(hidden), "assignment": assignment.strip()}


def _saved_file(experiments: Sequence[Experiment]) -> None:
    source = experiments[0].source
    names, held = needed(source), visitor().files.held(source)
    st.markdown(
        t("sharing.saved.about_upload", files=list(names.values())) if names else t("sharing.saved.about")
    )
    contents = saved.Saved(experiments, {digest: file.content for digest, file in held.items()})
    st.download_button(
        t("sharing.saved.download"),
        lambda: jobs.run(saved.packing(contents)),
        file_name(source, saved.SUFFIX),
        "application/octet-stream",
        type="primary",
        icon=":material/save:",
        on_click="ignore",
        disabled=len(held) < len(names),
    )
    uploads.receiver(t("sharing.saved.open"), "share-open", lambda _name, content: open_saved(content))
    if tasks.is_waiting():
        st.rerun()
