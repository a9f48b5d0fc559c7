"""An HTTPS reverse proxy, which passes on the Host header as nginx and Caddy can."""

import shutil
import ssl
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def https_proxy(host, port, folder):
    """Gives its address. `port` is the server's, on loopback."""

    class Forwarder(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {**self.headers, "X-Forwarded-Proto": "https"}
            with closing(HTTPConnection("127.0.0.1", port)) as server, suppress(OSError):
                server.request(self.command, self.path, body, headers)
                answer = server.getresponse()
                self.send_response_only(answer.status)
                for header in answer.getheaders():
                    self.send_header(*header)
                self.end_headers()
                shutil.copyfileobj(answer, self.wfile)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = forward

    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={host}".split()
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarder) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, True, do_handshake_on_connect=False)
        proxy.handle_error = lambda *_: None  # a browser drops its spare connections
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"https://{host}:{proxy.server_port}"
        finally:
            proxy.shutdown()
