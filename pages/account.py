"""Who is signed in."""

import streamlit as st

from pages.components.shell import empty_state, plain
from pages.server.lifespan import workspace

rights = "You are an administrator, and can define connections. " * workspace().is_administrator
with empty_state(plain(workspace().user), f"{rights}What you import and build is yours alone until you share it."):
    st.button("Sign out", icon=":material/logout:", on_click=st.logout)
