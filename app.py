"""Navigation, and the server around it. Start it with `prepwork` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.components.shell import frame
from pages.server import downloads, health, sign_in, uploads
from pages.server.guard import Guard
from pages.server.lifespan import is_for_team, with_worker

PAGES = Path(__file__).parent / "pages"
INNER = ("dataset_details", "transformer", "union", "join", "lookup", "swap", "branch_out", "standardize", "compare")


def main() -> None:
    pages = [  # with no icons: the browser would fetch them from Google for its tab
        st.Page(PAGES / "datasets.py", title="Datasets", default=True),
        st.Page(PAGES / "flows.py", title="Flows"),
        st.Page(PAGES / "import_data.py", title="Import"),
        st.Page(PAGES / "jobs.py", title="Jobs"),
        st.Page(PAGES / "connections.py", title="Connections"),
        st.Page(PAGES / "trash.py", title="Trash"),
        *([st.Page(PAGES / "account.py", title="Account")] if is_for_team() else []),
        *(st.Page(PAGES / f"{name}.py", title=name.replace("_", " ").title(), visibility="hidden") for name in INNER),
    ]
    page = st.navigation(pages, position="top")
    with frame(page.title):
        page.run()


routes = [*downloads.ROUTES, *uploads.ROUTES, *health.ROUTES, *sign_in.ROUTES]
# A callable, because with a script a page's URL would skip this file on a cold server.
app = st.App(main, routes=routes, middleware=[Middleware(Guard)], lifespan=with_worker)
