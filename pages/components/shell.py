"""What every page needs: the frame around it, links between pages, and users' text shown safely."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qsl, urlencode
from zoneinfo import ZoneInfo

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import NotFoundError, PrepworkError, explain
from core.logs import log

Handler = Callable[[dict[str, Any]], None]

_HERE = Path(__file__).parent


@contextmanager
def frame(title: str) -> Iterator[None]:
    st.set_page_config(page_title=f"{title} · Prepwork", page_icon=_HERE / "icon.svg", layout="wide")
    st.logo(_HERE / "logo.svg", size="medium")
    st.html(_HERE / "shell.css")
    if st.session_state.setdefault("user", user := st.user.get("email")) != user:  # another signed in on this tab
        st.session_state.clear()
    if st.session_state.get("page") != title:  # a recipe is opened afresh on each visit
        st.session_state.update(page=title, editing=None, wizard=None)
    with showing_errors():
        yield
    if message := st.session_state.pop("toast", None):
        st.toast(plain(message), duration="long")


def toast(message: str) -> None:
    """Shown on the next run, on whichever page that is."""
    st.session_state.toast = message


def plain(text: object) -> str:
    """Users' text for a place that renders Markdown."""
    unlinked = re.sub(r"(?i)(?<=www)(?=\.)|(?=://)|(?=@)|(?<=-)(?=>)", "\u2060", str(text))  # escapes do not stop these
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked)


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, PrepworkError):
            log.exception("A page failed")
        show_error(error)
        if isinstance(error, NotFoundError):
            link("datasets", "Go to Datasets", "arrow_back")


@contextmanager
def toasting_errors() -> Iterator[None]:
    """For callbacks, and whatever else a rerun follows."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, PrepworkError):
            log.exception("An action failed")
        toast(sentence(error))


def toasting(callback: Callable[..., object]) -> Callable[..., Any]:
    return toasting_errors()(callback)


def sentence(error: BaseException) -> str:
    cause = explain(error).partition("\n")[0]
    return cause[:1].upper() + cause[1:]


def show_error(error: BaseException) -> None:
    st.error(plain(sentence(error)), icon=":material/error:")
    if pointer := explain(error).partition("\n")[2]:
        st.code(pointer, language=None)


def show_warnings(warnings: Iterable[str], most: int = 3) -> None:
    warnings = list(warnings)
    shown = warnings if len(warnings) <= most else warnings[: most - 1]
    for warning in shown:
        st.warning(plain(warning), icon=":material/warning:")
    if rest := warnings[len(shown) :]:
        with st.expander(f"{len(rest)} more warnings", icon=":material/warning:"):
            st.text("\n".join(rest))


def empty_state(title: str, text: str) -> DeltaGenerator:
    """Returns the place for its buttons."""
    st.space("large")
    with st.container(horizontal_alignment="center"):
        st.header(title, anchor=False, text_alignment="center")
        st.markdown(text, text_alignment="center", width=560)
        return st.container(horizontal=True, horizontal_alignment="center")


def page(name: str) -> Path:
    return _HERE.parent / f"{name}.py"


def href(name: str, **query: object) -> str:
    return f"{name}?{urlencode(query)}"


def go(name: str, **query: Any) -> NoReturn:
    st.switch_page(page(name), query_params={key: str(value) for key, value in query.items()})


def link(name: str, label: str, icon: str | None = None, **query: object) -> None:
    parameters = {key: str(value) for key, value in query.items()}
    st.page_link(page(name), label=plain(label), icon=icon and f":material/{icon}:", query_params=parameters)


def follow(target: str) -> NoReturn:
    name, _, query = target.partition("?")
    go(name, **dict(parse_qsl(query)))


def id_in_url(of: str, key: str = "id") -> int:
    given = st.query_params.get(key, "")
    if not given.isdecimal():
        raise NotFoundError(f"This link names no {of}.")
    return int(given)


def local_time(moment: datetime) -> str:
    """In the browser's time zone."""
    zone = None
    with suppress(KeyError, ValueError, OSError):
        zone = ZoneInfo(st.context.timezone or "")
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"


def once(key: str, handle: Handler) -> Callable[[], None]:
    """A callback for a component's events. Of several that arrive together, Streamlit shows the last to each call."""

    def callback() -> None:
        event = dict(st.session_state[key].event)
        if (stamp := event.pop("stamp")) != st.session_state.get(f"{key}-stamp"):
            st.session_state[f"{key}-stamp"] = stamp
            handle(event)

    return callback


def component(name: str) -> Any:
    """From the script and the style sheet of that name, or those in a folder of it, after the shared ones."""

    def source(ending: str) -> str:
        own = sorted((_HERE / name).glob(f"*.{ending}")) or [_HERE / f"{name}.{ending}"]
        return "\n".join(path.read_text(encoding="utf-8") for path in (_HERE / f"shared.{ending}", *own))

    return st.components.v2.component(name, html="<div class='root'></div>\n", css=source("css"), js=source("js"))
