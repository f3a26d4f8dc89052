"""Keeps the app to this machine's own browser tabs.

The app can read the user's files, and any web page can send requests to localhost.
"""

from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")


def is_allowed(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    name, _, port = host.rpartition(":")
    local_name = host in _LOCAL_NAMES or (name in _LOCAL_NAMES and port.isdecimal())  # else DNS rebinding gets in
    same_origin = origin is None or origin.lower() == f"http://{host}"
    return local_name and same_origin and bool(scope.get("client")) and ip_address(scope["client"][0]).is_loopback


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

        if scope["type"] == "lifespan" or is_allowed(scope):
            await self._app(scope, receive, send_unframed)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Prepwork answers only its own pages, at localhost.", 403)(scope, receive, send)
