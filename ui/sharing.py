"""Passing a run or a race on: as a link, a saved file, or a report."""

import ipaddress
from collections.abc import Mapping, Sequence
from functools import partial
from urllib.parse import urlencode, urlsplit

import streamlit as st

from engine import Experiment, Upload
from lab.exports import saved
from lab.exports.names import file_name
from lab.exports.saved import is_saved
from lab.files import needed

from . import jobs, state, uploads
from . import report_dialog as report_dialog
from .controls import tools
from .datapage import tasks
from .reopening import open_saved, query_of
from .text import plain, t
from .visitors import visitor

__all__ = ["is_saved", "open_saved", "tool"]

# Common proxies refuse a longer address.
LONGEST_LINK = 8000


def tool(experiments: Sequence[Experiment]) -> None:
    """For one experiment, or for the two to six of a race."""
    tools.tool(t("sharing.button"), "share", "share", partial(_dialog, experiments))


def _dialog(experiments: Sequence[Experiment]) -> None:
    link, file, report = st.tabs([t(f"sharing.{name}.tab") for name in ("link", "saved", "report")])
    with link:
        _link(experiments)
    with file:
        _saved_file(experiments)
    with report:
        report_dialog.draw(experiments)


def link_to(address: str, query: Mapping[str, str]) -> str:
    parts = urlsplit(address)
    return parts._replace(path=parts.path or "/", query=urlencode(query, safe=":,")).geturl()


def is_loopback(address: str) -> bool:
    """Whether the address leads each person who opens it to their own computer."""
    host = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified


def _link(experiments: Sequence[Experiment]) -> None:
    address, source = st.context.url or "", experiments[0].source
    st.markdown(t("sharing.link.about_race" if len(experiments) > 1 else "sharing.link.about"))
    place = st.container()
    options = _teacher_options() | {"lang": st.query_params.get("lang", "")}
    link = link_to(address, query_of(experiments) | {name: text for name, text in options.items() if text})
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
            state.HIDEABLE,
            selection_mode="multi",
            default=[control for control in state.HIDEABLE if state.is_hidden(control)],
            format_func={control: t(f"sharing.control.{control}") for control in state.HIDEABLE}.__getitem__,
            key="share-hide",
            persist_state="session",
        )
        assignment = st.text_area(
            t("sharing.link.assignment"),
            st.query_params.get("assignment", "")[: state.MAX_ASSIGNMENT],
            max_chars=state.MAX_ASSIGNMENT,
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
