import socket

import pytest

from pages.server.guard import is_allowed

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def test_only_the_apps_own_pages_get_an_answer(server):
    own = f"localhost:{server.port}"
    for path, headers, welcome in (("/", {}, 200), ("/download/1/csv", {}, 404), ("/_stcore/stream", UPGRADE, 101)):
        assert server.status(path, Host=own, Origin=f"http://{own}", **headers) == welcome
        for host, origin in (
            (f"evil.example:{server.port}", f"http://evil.example:{server.port}"),
            (own, "http://evil.example"),
            (own, "http://localhost:1"),
            (own, "null"),
        ):
            assert server.status(path, Host=host, Origin=origin, **headers) == 403
    assert server.status(Host="localhost.evil.example") == server.status(X_Forwarded_Host="prepwork.example") == 403
    assert server.status("/health") == 200


def test_it_listens_on_one_loopback_address_and_not_on_all(server):
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", server.port), timeout=2)


@pytest.mark.parametrize(("client", "allowed"), [("127.0.0.1", True), ("::1", True), ("192.0.2.1", False)])
def test_another_machine_is_refused_even_if_the_address_was_overridden(client, allowed):
    assert is_allowed({"type": "http", "headers": [(b"host", b"localhost")], "client": (client, 1)}) is allowed
