"""Named connections to databases and object stores, and the cluster."""

from functools import partial
from typing import Any

import streamlit as st

from core.workspace.connecting import KINDS, Connection
from pages.components.confirming import confirm
from pages.components.shell import empty_state, plain, showing_errors, toast
from pages.server.lifespan import workspace

SERVER = {"host": "Host", "port": "Port", "database": "Database", "user": "User"}
FIELDS = {
    "postgresql": SERVER,
    "mysql": SERVER,
    "sqlite": {"database": "Path of the file"},
    "s3": {"user": "Access key id", "endpoint": "Endpoint, if not Amazon's", "region": "Region"},
}


def try_out(connection: Connection | str) -> None:
    with showing_errors(), st.spinner("Connecting"):
        st.success(plain(workspace().connections.test(connection)), icon=":material/check_circle:")


@st.dialog("Connection")
def edit(old: Connection | None) -> None:
    start = old.given() if old else {}
    name = st.text_input("Name", start.get("name", ""), disabled=bool(old), help="Letters, digits and _.")
    kind = st.selectbox("Kind", KINDS, list(KINDS).index(start.get("kind", "postgresql")), KINDS.__getitem__)
    values: dict[str, Any] = {"name": name.strip(), "kind": kind}
    for field, label in FIELDS[kind].items():
        if text := st.text_input(label, str(start.get(field, ""))).strip():
            values[field] = text
    if "host" in FIELDS[kind]:
        help = "Others on the network may then read the password and the data. A database on this machine needs no TLS."
        is_allowed = st.checkbox("Allow it without trusted TLS", start.get("tls") is False, help=help)
        values["tls"] = False if is_allowed else start.get("tls") or None
    if "user" in FIELDS[kind]:
        st.caption(f"The {'secret key' if kind == 's3' else 'password'} is not kept here. Set this in the "
                   "environment before starting Prepwork, or put it into `~/.streamlit/secrets.toml`:")  # fmt: skip
        st.code(f'PREPWORK_PASSWORD_{name.strip().upper() or "NAME"} = "…"', language=None)
    with st.container(horizontal=True):
        save, test = st.button("Save", type="primary"), st.button("Test")
    with showing_errors():
        if test:
            try_out(Connection(**values))
        if save:
            workspace().connections.save(Connection(**values), replace=bool(old))
            toast("Saved.")
            st.rerun()


def remove(connection: Connection) -> None:
    text = "Datasets and outputs that use it stop working until there is another of that name. No data is deleted."
    act = partial(workspace().connections.delete, connection.name)
    confirm(f'Remove the connection "{connection.name}"?', text, "Remove", act)


def card(connection: Connection) -> None:
    may_change = workspace().is_administrator
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            about = f"{KINDS[connection.kind]} · {connection.address}"
            st.markdown(f"**{plain(connection.name)}**  \n:gray[{plain(about)}]")
            st.space("stretch")
            test = st.button("Test", key=f"test-{connection.name}", icon=":material/network_check:")
            if may_change and st.button("Edit", key=f"edit-{connection.name}", icon=":material/edit:"):
                edit(connection)
            if may_change and st.button("Remove", key=f"remove-{connection.name}", icon=":material/delete:"):
                remove(connection)
        if test:
            try_out(connection.name)


def cluster() -> None:
    own = workspace().cluster
    st.subheader("Cluster", anchor=False)
    st.write(f"Jobs run on the Dask cluster at {plain(own.address)}." if own.address else "Jobs run on this machine.")
    if not workspace().is_administrator:
        return
    if own.address:
        st.button("Run them on this machine", on_click=own.leave)
        return
    with st.form("cluster", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        address = st.text_input("Address of a Dask scheduler", placeholder="tcp://host:8786", width=360)
        is_given = st.form_submit_button("Run them there")
    if is_given:
        with showing_errors(), st.spinner("Connecting"):
            own.use(address)
            st.rerun()


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Connections", anchor=False)
        if not workspace().is_administrator:
            st.caption("An administrator defines these, and every member can use them.", text_alignment="right")
        elif st.button("Add a connection", type="primary", icon=":material/add:"):
            edit(None)
    connections = workspace().connections.all()
    if not connections:
        empty_state(
            "No connections yet", "Connect to PostgreSQL, MySQL, SQLite or S3, to import from it and publish to it."
        )
    for connection in connections:
        card(connection)
    st.divider()
    cluster()


show()
