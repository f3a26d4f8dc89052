"""Stands before every route. On a laptop it lets in this machine's own tabs, and on a server the team's members.

The app can read files, and any web page can send requests to it.
"""

import re
from html import escape
from urllib.parse import quote, unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.errors import PrepworkError
from core.logs import log

from . import sign_in
from .lifespan import is_for_team, shared_workspace

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_FROM_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_DOOR = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Prepwork</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<body style="color-scheme:light dark;background:Canvas;color:CanvasText;font:16px system-ui;text-align:center">
<h1 style="margin-top:25vh;color:#1a9c94">Prepwork</h1><p style="margin-bottom:2rem">{}</p>
<a href="{}" style="padding:.6rem 1.4rem;border-radius:6px;background:#0b7a75;color:#fff;text-decoration:none">{}</a>"""


def is_allowed(scope: Scope) -> bool:
    """With no sign-in."""
    headers = Headers(scope=scope)
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    name, _, port = host.rpartition(":")
    local_name = host in _LOCAL_NAMES or (name in _LOCAL_NAMES and port.isdecimal())  # else DNS rebinding gets in
    same_origin = origin is None or origin.lower() == f"http://{host}"
    is_direct = not any(name in headers for name in _FROM_A_PROXY)
    return local_name and same_origin and is_direct and sign_in.is_loopback((scope.get("client") or [None])[0])


def _refusal(request: HTTPConnection) -> Response | None:
    if not is_for_team():
        why = "Prepwork answers only its own pages, at localhost. Any other name needs sign-in: see docs/deployment.md."
        return None if is_allowed(request.scope) else PlainTextResponse(why, 403)
    own, path = sign_in.origin(), request.scope["path"]
    if path in ("/health", "/_stcore/health"):  # a monitor asks under any name
        return None
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin", own).lower()
    if (host, origin) != (own.partition("://")[2], own):
        return PlainTextResponse(f"Prepwork answers only its own pages, at {own}.", 403)
    return None if path in sign_in.STEPS else _unless_member(request)


def _unless_member(request: HTTPConnection) -> Response | None:
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if not (claims := sign_in.claims_of(request)):
        door = HTMLResponse(_DOOR.format("This server is for its team only.", sign_in.START, "Sign in"), 401)
        if request.headers.get("sec-fetch-dest") == "document" and path != "/":
            door.set_cookie(sign_in.WANTED, quote(path + f"?{query}" * bool(query), safe=""), 600, httponly=True)
        return door
    try:
        if not (address := sign_in.address_in(claims)) or not shared_workspace().admits(address):
            log.warning("Refused %r, who is no member or whose address is not verified.", claims.get("email"))
            why = f"{address} is not a member here." if address else "Your account has no verified email address."
            return HTMLResponse(_DOOR.format(f"{escape(why)} Ask the administrator.", sign_in.END, "Sign out"), 403)
    except PrepworkError as error:
        log.error("Nobody can enter. %s", error)
        return PlainTextResponse("The list of members cannot be read. Tell the administrator.", 503)
    if path == "/" and re.match(r"/\w", wanted := unquote(request.cookies.get(sign_in.WANTED, ""))):
        (onward := RedirectResponse(wanted)).delete_cookie(sign_in.WANTED)
        return onward
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {"X-Frame-Options": "DENY", "Cross-Origin-Resource-Policy": "same-origin"}
                )
            await send(message)

        async def receive_from_member() -> Message:
            """A page stays connected for days, and its user may be taken off the list meanwhile."""
            message = await receive()
            is_out = message["type"] == "websocket.receive" and _refusal(HTTPConnection(scope))
            return {"type": "websocket.disconnect", "code": 1008} if is_out else message

        if scope["type"] == "lifespan" or not (refusal := _refusal(HTTPConnection(scope))):
            await self._app(scope, receive_from_member, send_unframed)
        else:
            await (WebSocketClose() if scope["type"] == "websocket" else refusal)(scope, receive, send_unframed)
