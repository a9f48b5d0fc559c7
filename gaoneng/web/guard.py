"""Who may ask: the right Host, no other site's page, and off loopback the token."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    names: frozenset[str] = frozenset()
    """Host names of this server, in lower case, besides localhost."""

    def knows(self, host_header: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as an address."""
        try:
            host = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return is_loopback(host) or host in self.names or bool(self.token and _address(host))

    def admits(self, offered: str) -> bool:
        return not self.token or secrets.compare_digest(offered.encode(), self.token.encode())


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
        headers, is_page = request.headers, request.scope["path"] == "/"
        host = headers.get("host", "").lower()
        if not self._access.knows(host):
            return _refused(403, "This is not a name of the server; see gaoneng serve --allow-host")
        own_origins = (None, f"http://{host}", f"https://{host}")
        # An image or a link on another site's page sends no Origin.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if headers.get("origin") not in own_origins or (from_elsewhere and not is_page):
            return _refused(403, "Requests from other sites are refused")
        if not self._access.token:
            return None
        # Cookies are shared by all of a host's ports, and two servers have two tokens.
        cookie = f"gaoneng-{(request.scope.get('server') or ('', 0))[1]}"
        if is_page and self._access.admits(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self._access.token, COOKIE_SECONDS, httponly=True)
            return welcome
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        if any(map(self._access.admits, (bearer, request.cookies.get(cookie, "")))):
            return None
        remedy = "Open the link that gaoneng serve printed, with its token"
        if is_page:
            return PlainTextResponse(f"{remedy}.\n请打开 gaoneng serve 输出的带令牌的链接。", 401)
        return _refused(401, f"{remedy}, or send it as 'Authorization: Bearer TOKEN'")


def _refused(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)
