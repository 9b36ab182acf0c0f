"""Everything that reaches past Streamlit's public interface, and so must be checked when Streamlit is upgraded.

Its selectors in ui/styles are the other such dependence. tests/browser/test_selectors.py checks those.
"""

import re

from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequestType
from streamlit.runtime.uploaded_file_manager import UploadedFile as UploadedFile

XSRF_COOKIE = "_streamlit_xsrf"
UPLOAD_PATH = re.compile(r"/_stcore/upload_file/(?P<tab>[^/]+)/(?P<file>[^/]+)$")


def tab_id() -> str:
    context = get_script_run_ctx()
    assert context is not None, "Only a page has a tab."
    return context.session_id


def is_connected(tab: str) -> bool:
    return Runtime.instance().is_active_session(tab)


def end_if_interrupted() -> None:
    """Streamlit ends a script, after a click or when its tab closes, only where it draws. This is such a place."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()


def is_click_waiting() -> bool:
    """A click inside a dialog interrupts nothing: it waits until the script has ended."""
    context = get_script_run_ctx(suppress_warning=True)
    requests = context.script_requests if context else None
    return requests is not None and requests._state == ScriptRequestType.RERUN


def is_history_step() -> bool:
    """Whether Back or Forward began this run of the script."""
    context = get_script_run_ctx(suppress_warning=True)
    return context is not None and context.is_history_navigation


def keep_uploads_off_disk() -> None:
    # Starlette moves any upload past this size into a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0


def forget_upload(file_id: str) -> None:
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_tab(tab: str) -> None:
    """Streamlit keeps a closed tab's state and uploads until another tab happens to come or go."""
    runtime = Runtime.instance()
    runtime.close_session(tab)
    runtime.uploaded_file_mgr.remove_session_files(tab)
