"""The File tab: uploading, pasting, and the visitor's files."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from algos import BadInput
from stepmine.data.files import File
from stepmine.data.grid import MAX_BYTES
from stepmine.data.roles import Needs
from stepmine.runs.saved import is_saved, open_saved
from stepmine.runs.show import Setup
from stepmine.ui.component import Event, editor
from stepmine.ui.controls import fold
from stepmine.ui.text import literal, write
from stepmine.ui.visitor import visitor


def file_controls(setup: Setup, needs: Needs | None = None) -> None:
    label = "CSV, Excel, ODS, ARFF, Orange, JSON, text or a photo"
    uploader(label, max_upload_size=MAX_BYTES // 2**20)
    file_list(setup)
    if opened := fold("Or paste a table", "paste"):
        with opened:
            paste_box("paste", "Paste, then press Ctrl+Enter", {})
    wanted = needs is None or "documents" in needs.layouts
    if wanted and (opened := fold("Or paste documents", "documents")):
        with opened:
            reading = {"data.layout": "documents"}
            paste_box("documents", "One to a line, then press Ctrl+Enter", reading)


def uploader(
    label: str,
    type: str | None = None,
    max_upload_size: int | None = None,
    use: Callable[[File], None] | None = None,
    name: str = "upload",
) -> None:
    """It is emptied at once, or Streamlit would keep a copy that removing the file would miss."""
    you = visitor()
    key = f"{name}-{you.session}-{you.uploads}"

    def receive() -> None:
        # A change made meanwhile can name the file again, after it has been taken and deleted.
        if not isinstance(upload := st.session_state[key], UploadedFile):
            return
        data = upload.getvalue()
        with you.reporting():
            if use and (you.setup or you.page == "lecture"):
                use(File(upload.name, data))
            elif is_saved(data) or you.setup is None:
                you.open_saved(*open_saved(data))
            else:
                you.use(File(upload.name, data), {})
        you.uploads += 1
        run = get_script_run_ctx()
        if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
            run.uploaded_file_mgr.remove_file(run.session_id, upload.file_id)

    left = st.file_uploader(
        label, type, key=key, on_change=receive, max_upload_size=max_upload_size
    )
    if isinstance(left, UploadedFile):  # such a change cut the callback short
        receive()
        st.rerun()


def file_list(setup: Setup) -> None:
    you = visitor()
    for fingerprint, name in reversed(you.memory.files.items()):
        with st.container(key=f"file-{fingerprint}", horizontal=True, gap="xxsmall"):
            if setup.settings.get("data.file") == fingerprint:
                write(f"Using {name}", "file")
            else:
                st.button(
                    f"Use {literal(name)}",
                    f"use-{fingerprint}",
                    on_click=you.switch,
                    args=(you.link_of(fingerprint),),
                    type="tertiary",
                )
            st.button(
                f"Remove {literal(name)}",
                f"remove-{fingerprint}",
                on_click=you.remove,
                args=(fingerprint,),
                type="tertiary",
            )
    if you.memory.files:
        write("Files stay in this tab and on the computer that runs Stepmine. × removes one.")


def paste_box(name: str, label: str, reading: dict[str, str]) -> None:
    editor("paste", name, partial(pasted, reading), label=label, most=MAX_BYTES)


def pasted(reading: dict[str, str], event: Event) -> None:
    you = visitor()
    if not (file := you.file(event["fingerprint"])):
        raise BadInput("The paste did not reach the server. Try again.")
    you.use(file, reading)
