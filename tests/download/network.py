"""A server on loopback that stands in for every host, and the wiring that sends requests to it."""

import json
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from requests.adapters import HTTPAdapter
from yt_dlp.downloader.external import ExternalFD

LOOPBACK = "127.0.0.1"


@dataclass
class Asked:
    """A request, as the site that it was meant for would have seen it."""

    url: str
    headers: dict
    body: bytes
    at: float
    """Seconds that the client had slept by then."""

    @property
    def place(self):
        parts = urlsplit(self.url)
        return parts.netloc + parts.path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query))


@dataclass
class Reply:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    break_after: int | None = None
    """Bytes to send before hanging up."""


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def ranged(data, asked, break_after=None):
    wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", asked.headers.get("range", ""))
    if not wanted:
        return Reply(data, break_after=break_after)
    first, last = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
    span = {"Content-Range": f"bytes {first}-{last}/{len(data)}"}
    return Reply(data[first : last + 1], 206, span, break_after)


class Web(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Handler)
        self.routes = {}
        """A pattern for host and path → a function from the request to the reply."""
        self.asked = []
        self.slept = 0.0
        self._faults = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def sleep(self, seconds):
        self.slept += seconds

    def fail(self, pattern, reply, times=10**6):
        """Give `reply`, which may be a function, to the next requests whose URL has `pattern`."""
        self._faults.append([pattern, reply, times])

    def mend(self):
        """End every fault, and forget the requests so far."""
        self._faults.clear()
        self.asked.clear()

    def seen(self, pattern):
        return [asked for asked in self.asked if re.search(pattern, asked.url)]

    def answer(self, asked):
        self.asked.append(asked)
        for fault in self._faults:
            pattern, reply, times = fault
            if times and re.search(pattern, asked.url):
                fault[2] -= 1
                return reply(asked) if callable(reply) else reply
        for pattern, route in self.routes.items():
            if re.fullmatch(pattern, asked.place):
                reply = route(asked)
                return reply if isinstance(reply, Reply) else Reply(reply)
        return Reply(status=404)

    def capture(self, monkeypatch):
        """Send all of this process's requests here, and make any other connection a failure."""
        send, connect, resolve = HTTPAdapter.send, socket.socket.connect, socket.getaddrinfo

        def send_here(adapter, request, **options):
            local = request.copy()
            local.url = f"http://{LOOPBACK}:{self.server_port}/"
            local.headers["X-Meant-For"] = request.url
            response = send(adapter, local, **options | {"proxies": {}})
            response.url, response.request = request.url, request
            return response

        def connect_here(sock, address):
            assert address == self.server_address, f"tried to connect to {address}"
            return connect(sock, address)

        def resolve_here(host, *rest, **options):
            assert host == LOOPBACK, f"tried to look up {host}"
            return resolve(host, *rest, **options)

        def no_other_downloader(*_):
            raise AssertionError("tried to download with another program")

        monkeypatch.setattr(HTTPAdapter, "send", send_here)
        monkeypatch.setattr(socket.socket, "connect", connect_here)
        monkeypatch.setattr(socket, "getaddrinfo", resolve_here)
        monkeypatch.setattr(ExternalFD, "real_download", no_other_downloader)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        reply = self.server.answer(Asked(headers["x-meant-for"], headers, sent, self.server.slept))
        body = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: reply.break_after])

    do_POST = do_GET

    def log_message(self, *_):
        pass
