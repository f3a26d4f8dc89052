"""Who has a flow or a dataset, on a team's server."""

import streamlit as st

from core.wording import listed
from core.workspace.sharing import EVERYONE, Role, Thing

from ..server.lifespan import is_for_team, workspace
from .shell import plain, showing_errors, toasting

_ROLES = {Role.VIEWER: "Sees, traces and downloads", Role.EDITOR: "Also changes and runs"}


@st.dialog("Share", width="medium", on_dismiss="rerun")
def _share(thing: Thing) -> None:
    with showing_errors():
        sharing, people = workspace().sharing, st.container(gap="xsmall")
        with st.form("share", clear_on_submit=True, border=False):
            member = st.text_input("Email address", placeholder="name@example.com, or * for every member")
            role = st.radio("As", _ROLES, format_func=str.title, captions=list(_ROLES.values()), horizontal=True)
            st.caption("They can also view your datasets that it reads now, with all of their rows and columns.")
            if st.form_submit_button("Share", type="primary"):
                with showing_errors():
                    if unseen := sharing.share(thing, member, role):
                        names = listed(f'"{dataset.name}" ({dataset.owner})' for dataset in unseen)
                        st.warning(plain(f"It also reads {names}. They see those rows once the owner shares them."))
        for place, shared in enumerate(sharing.shares(thing)):
            with people.container(horizontal=True, vertical_alignment="center", wrap=False):
                who = "Every member" if shared.member == EVERYONE else shared.member
                how = shared.role + f', through "{shared.through}"' * bool(shared.through)
                st.markdown(f"{plain(who)} :gray[{plain(how)}]")
                st.space("stretch")
                if not shared.through:
                    st.button(
                        "Remove",
                        key=f"unshare-{place}",
                        on_click=toasting(sharing.unshare),
                        args=(thing, shared.member),
                    )


def share_button(thing: Thing) -> None:
    """For its owner. Others are told whose it is."""
    if not is_for_team():
        return
    if (role := workspace().sharing.role(thing)) != Role.OWNER:
        st.badge(plain(f"{role.title() if role else 'In part'} · {thing.owner}"), icon=":material/group:", color="gray")
    elif st.button("Share", icon=":material/group:"):
        _share(thing)


def offer_withheld(thing: Thing) -> None:
    sharing = workspace().sharing
    if withheld := sharing.withheld(thing):
        names = listed(f'"{dataset.name}"' for dataset in withheld)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.info(
                plain(f"This is shared with people who cannot see {names}, which it reads."), icon=":material/lock:"
            )
            st.button("Let them view it", on_click=toasting(sharing.share_withheld), args=(thing,))
