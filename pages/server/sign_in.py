"""Sign-in for a team's server, through Streamlit's own OpenID Connect login. See docs/deployment.md."""

import json
from collections.abc import Mapping
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlencode, urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from streamlit import auth_util, config
from streamlit.web.server.starlette import starlette_websocket
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from core.errors import PrepworkError

START, END = "/sign-in", "/auth/logout"
STEPS = (START, "/auth/login", "/oauth2callback", END)
WANTED = "prepwork_wanted"  # a cookie for the page that was asked for, since the login always leads back to /

_SETTINGS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32
_HOW = (
    f"list who may enter in team.toml in the workspace, and set {', '.join(_SETTINGS)} under [auth] in "
    "~/.streamlit/secrets.toml. See docs/deployment.md."
)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return False


def check_reach(address: str | None, names: list[str], *, has_team: bool) -> None:
    """Refuses to serve anyone but this machine's own user without sign-in."""
    for host in [] if has_team else [address or "every address", *names]:
        if not is_loopback(host):
            raise PrepworkError(f"Serving on {host} needs sign-in. To set it up, {_HOW}")


def check_setup(*, has_team: bool) -> None:
    names = [config.get_option("browser.serverAddress"), *config.get_option("server.allowedHosts")]
    check_reach(config.get_option("server.address"), names, has_team=has_team)
    if not has_team:
        return
    settings = auth_util.get_secrets_auth_section()
    if lacking := [name for name in _SETTINGS if not settings.get(name)]:
        raise PrepworkError(f"Sign-in lacks {', '.join(lacking)}. For a team's server, {_HOW}")
    if len(str(settings["cookie_secret"])) < _SHORTEST_SECRET:
        raise PrepworkError(
            f"Whoever guesses cookie_secret is in. Make it {_SHORTEST_SECRET} random characters or more."
        )
    url = urlsplit(auth_util.get_redirect_uri(settings) or "")
    if url.path != "/oauth2callback" or not (url.scheme == "https" or is_loopback(url.hostname)):
        raise PrepworkError("Write redirect_uri like https://prepwork.example.com/oauth2callback.")
    if not find_spec("authlib") or not find_spec("httpx"):
        raise PrepworkError('Sign-in needs the server extra. Run: pip install "streamlit[auth]"')


def origin() -> str:
    """Where users reach the server."""
    return (auth_util.get_origin_from_redirect_uri() or "").lower()


def address_in(claims: Mapping[str, Any]) -> str | None:
    """None unless the provider stands by it."""
    is_sure = claims.get("is_logged_in") is True and claims.get("email_verified", True) in (True, "true")
    return email.lower() if is_sure and isinstance(email := claims.get("email"), str) and email.isascii() else None


def claims_of(connection: HTTPConnection) -> dict[str, Any]:
    """From the signed cookie that `st.user` is made of, which Streamlit reads only for its own pages."""
    cookie = starlette_websocket._get_signed_cookie_with_chunks(connection.cookies, USER_COOKIE_NAME)
    claims: dict[str, Any] = json.loads(cookie) if cookie else {}
    return claims if str(claims.get("origin")).lower() == origin() else {}


def start(_request: Request) -> Response:
    return RedirectResponse(f"/auth/login?{urlencode({'provider': auth_util.encode_provider_token('default')})}")


ROUTES = [Route(START, start)]
