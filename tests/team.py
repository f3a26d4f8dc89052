"""A team's workspace, and an OpenID Connect provider on loopback that signs in whoever is typed."""

import json
import time
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import tomlkit
from joserfc import jwt
from joserfc.jwk import ECKey

FIRST, SECOND, THIRD, ADMIN = (f"{name}@example.com" for name in ("first", "second", "third", "admin"))


def make_team(home, **settings):
    home.mkdir(exist_ok=True)
    team = {"members": ["*@example.com"], "administrators": [ADMIN]} | settings
    (home / "team.toml").write_text(tomlkit.dumps(team))


class _Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, own = urlsplit(self.path), self.server.url
        query = dict(parse_qsl(url.query))
        if url.path == "/.well-known/openid-configuration":
            places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            about = {"issuer": own, "id_token_signing_alg_values_supported": ["ES256"]}
            self._answer(json.dumps(about | {name: own + path for name, path in places.items()}))
        elif url.path == "/keys":
            self._answer(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        elif "email" in query:
            self.server.granted[code := token_hex()] = query
            self._answer(
                "", 302, Location=f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
        else:
            kept = "".join(f'<input type=hidden name={name} value="{escape(value)}">' for name, value in query.items())
            self._answer(f"<form>{kept}<input name=email aria-label=Email></form>", **{"Content-Type": "text/html"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, now = self.server.granted.pop(form["code"]), int(time.time())
        email = asked["email"]
        claims = {"iss": self.server.url, "aud": asked["client_id"], "iat": now, "exp": now + 600, "sub": email}
        claims |= {"nonce": asked["nonce"], "email": email, "email_verified": not email.startswith("unverified")}
        token = jwt.encode({"alg": "ES256", "kid": "key"}, claims, self.server.key)
        self._answer(json.dumps({"access_token": token_hex(), "token_type": "Bearer", "id_token": token}))

    def _answer(self, text, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def provider(secrets):
    """Writes the file of secrets that points Streamlit at it, and gives its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.url, server.granted = f"http://127.0.0.1:{server.server_port}/", {}
        server.key = ECKey.generate_key("P-256", {"kid": "key"})
        auth = {"redirect_uri": "http://127.0.0.1:{port}/oauth2callback", "cookie_secret": token_hex()}
        auth |= {"client_id": "prepwork", "client_secret": token_hex()}
        secrets.write_text(
            tomlkit.dumps({"auth": auth | {"server_metadata_url": f"{server.url}.well-known/openid-configuration"}})
        )
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()
