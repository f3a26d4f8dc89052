"""Choosing a source: an upload, files on this machine, pasted text, or something behind a connection."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from core.workspace.browsing import Folder, name_of, names_files, parent_of, typed_place
from core.workspace.connecting import KINDS, SCHEME
from core.workspace.standalone import ReadOptions

from ..server.lifespan import workspace
from .shell import component, link, showing_errors

_PATTERN_HELP = (
    "Paste a path and press Enter. A pattern such as `sales_{region}_*.csv` stacks every file that matches, now and at "
    "each later run, and makes a column of each part in braces."
)

_uploader = component("uploader")


@dataclass(frozen=True)
class Picked:
    files: list[str] = field(default_factory=list)
    where: ReadOptions = field(default_factory=ReadOptions)  # the connection, and a table or a query

    def __bool__(self) -> bool:
        return bool(self.files) or self.where.is_database


def pick_source(key: str, *, only_files: bool = False) -> Picked:
    ways: dict[str, Callable[[str], Picked]] = {"Upload": _uploaded, "This machine": _on_this_machine, "Paste": _pasted}
    ways |= {} if only_files else {"Connection": _connected}
    way = st.segmented_control(
        "From", ways, default="Upload", required=True, key=f"{key}-way", label_visibility="collapsed"
    )
    with showing_errors():
        return ways[way](key)
    return Picked()


def _uploaded(key: str) -> Picked:
    tokens = st.session_state.get(f"{key}-upload", {}).get("tokens") or []
    paths = {token: path for token in tokens if (path := workspace().sources.received(token))}
    received = [{"name": path.name, "token": token} for token, path in paths.items()]
    _uploader(key=f"{key}-upload", data={"received": received}, on_tokens_change=lambda: None)
    return Picked([path.as_posix() for path in paths.values()])


def _pasted(key: str) -> Picked:
    hint = "Copy cells from a spreadsheet or a page, and paste them here. Ctrl+Enter shows the table."
    text = st.text_area("Pasted text", key=f"{key}-text", height=200, placeholder=hint)
    if text.strip() and st.session_state.get(f"{key}-pasted", ("",))[0] != text:
        st.session_state[f"{key}-pasted"] = text, workspace().sources.receive("pasted.txt", text).as_posix()
    return Picked([st.session_state[f"{key}-pasted"][1]] if text.strip() else [])


def _on_this_machine(key: str) -> Picked:
    sources = workspace().sources
    folders = [Path.home().as_posix()] if sources.folders is None else sources.folders
    if not folders:
        st.caption("The administrator has opened no folder of this server. Upload the file.")
        return Picked()
    start = st.selectbox("Start in", folders, key=f"{key}-start") if folders[1:] else folders[0]
    return Picked(_in_folders(f"{key}-path-{start}", start, sources.browse))


def _in_folders(key: str, start: str, look_into: Callable[[str], Folder]) -> list[str]:
    def open_folder(folder: str | None) -> None:
        st.session_state[key] = folder or st.session_state[key]

    st.session_state.setdefault(key, start)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        place = typed_place(st.text_input("Folder, file or pattern", key=key, help=_PATTERN_HELP) or start)
        st.button("Up", icon=":material/drive_folder_upload:", on_click=open_folder, args=(parent_of(place),))
    if names_files(place):
        return [place]
    folder, inner = look_into(place), f"{key}-inner-{place}"
    if folder.folders:
        st.selectbox(
            "Open a folder",
            folder.folders,
            None,
            name_of,
            inner,
            on_change=lambda: open_folder(st.session_state[inner]),
        )
    if folder.files and st.checkbox("The whole folder, with files that come later", key=f"{key}-all-{place}"):
        return [place.rstrip("/") + "/"]
    placeholder = "Choose files" if folder.files else "No data files here"
    return st.multiselect("Files", folder.files, format_func=name_of, placeholder=placeholder)


def _connected(key: str) -> Picked:
    connections = workspace().connections
    kinds = {connection.name: connection.kind for connection in connections.all()}
    if not kinds:
        st.caption("Read from PostgreSQL, MySQL, SQLite or S3.")
        link("connections", "Add a connection", "add")
        return Picked()
    name = st.selectbox("Connection", kinds, None, lambda name: f"{name} · {KINDS[kinds[name]]}", key=f"{key}-name")
    if name is None:
        return Picked()
    where = ReadOptions(connection=name)
    if kinds[name] == "s3":
        return Picked(_in_folders(f"{key}-{name}", SCHEME, lambda place: connections.browse(name, place)), where)
    if st.segmented_control("Read", ["A table", "A query"], default="A table", required=True) == "A query":
        query = st.text_area("SQL", key=f"{key}-query", height=160, help="It can only read. Ctrl+Enter runs it.")
        return Picked([], where.but(query=query.strip() or None))
    schema = st.selectbox("Schema", connections.schemas(name), key=f"{key}-schema-{name}")
    tables = connections.tables(name, schema)
    table = st.selectbox(
        "Table", tables, None, lambda table: table.removeprefix(f"{schema}."), f"{key}-{name}-{schema}"
    )
    return Picked([], where.but(table=table))
