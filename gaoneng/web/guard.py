"""Who may ask: the right Host, no other site's page, and the token."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gaoneng.hosts import address_of, is_loopback

STATIC = Path(__file__).with_name("static")
PAGES = ("/", "/docs")
WEBHOOK = "/api/webhook"
# What the page that asks for the token is drawn with.
OPEN_FILES = ("/icon.svg", "/js/theme.js", "/css/base.css", "/css/frame.css", "/css/controls.css")
COOKIE_SECONDS = 30 * 24 * 3600
HEADERS = {
    # Were a comment ever taken for markup, it could still neither run nor call out.
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    token: str
    names: frozenset[str] = frozenset()
    """Host names of this server, in lower case, besides localhost."""
    public: bool = False
    """Whether other machines reach it, directly or through a proxy."""

    def knows(self, host_header: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as an address."""
        try:
            host = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return is_loopback(host) or host in self.names or bool(self.public and address_of(host))

    @property
    def cookie(self) -> str:
        """Its name. All of a host's ports share their cookies, and two servers have two tokens."""
        return f"gaoneng-{sha256(self.token.encode()).hexdigest()[:8]}"

    def admits(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, is_page = request.headers, request.scope["path"] in PAGES
        host = headers.get("host", "").lower()
        if not self._access.knows(host):
            return _refused(403, "This is not a name of the server; see gaoneng serve --allow-host")
        own_origins = (None, f"http://{host}", f"https://{host}")
        # An image or a link on another site's page sends no Origin.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if headers.get("origin") not in own_origins or (from_elsewhere and not is_page):
            return _refused(403, "Requests from other sites are refused")
        if request.scope["path"] in OPEN_FILES:
            return None
        cookie = self._access.cookie
        # The whole link may have been pasted in place of its token.
        offered = request.query_params.get("token", "").rpartition("token=")[2].strip()
        if request.scope["path"] == WEBHOOK and self._access.admits(offered):
            return None  # a recorder can be given an address, but no header
        if is_page and self._access.admits(offered):
            welcome, secure = RedirectResponse(request.scope["path"], 303), _is_https(request)
            welcome.set_cookie(cookie, offered, COOKIE_SECONDS, secure=secure, httponly=True)
            return welcome
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        bearer = bearer.strip() if scheme.lower() == "bearer" else ""
        if any(map(self._access.admits, (bearer, request.cookies.get(cookie, "")))):
            return None
        if is_page:
            return HTMLResponse((STATIC / "locked.html").read_bytes(), 401)
        return _refused(
            401, "Send the token that gaoneng serve printed, as 'Authorization: Bearer TOKEN'"
        )


def _is_https(request: Request) -> bool:
    return request.headers.get("x-forwarded-proto", request.scope["scheme"]) == "https"


def _refused(status: int, reason: str) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": reason}, status, challenge)
