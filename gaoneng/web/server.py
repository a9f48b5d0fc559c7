"""Starting the page, the API and the workers."""

import errno
import os
import re
import secrets
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from gaoneng.api.studio.crew import Crew
from gaoneng.errors import GaonengError
from gaoneng.web.guard import Access, is_loopback

STOP_SECONDS = 2  # for answers under way; a video that is playing would never end


def serve(host: str, port: int, names: Sequence[str], ready: Callable[[str], None]) -> None:
    """Run until interrupted. `ready` is given the page's link once connections are taken."""
    with closing(_listen(host, port)) as listener:
        address, port = listener.getsockname()[:2]
        access = _access(address, [host, *names], public=bool(names))
        # The first worker starts up while this process loads the framework.
        with Crew() as crew, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            import uvicorn

            from gaoneng.web.app import create_app

            config = uvicorn.Config(
                create_app(access, crew.ring),
                log_level="warning",
                lifespan="off",
                ws="none",
                server_header=False,
                timeout_graceful_shutdown=STOP_SECONDS,
            )
            shown = socket.gethostname() if address in ("0.0.0.0", "::") else host
            token = f"?token={access.token}" if access.token else ""
            ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/{token}")
            uvicorn.Server(config).run([listener])


def _access(address: str, names: Sequence[str], public: bool) -> Access:
    """A server that has other names is reached through a proxy, so it too needs a token."""
    token = os.environ.get("GAONENG_TOKEN")
    if token and not re.fullmatch(r"[\w.~-]{16,200}", token, re.ASCII):
        raise GaonengError("GAONENG_TOKEN must be 16 or more letters, digits or hyphens")
    if not is_loopback(address):
        own = socket.gethostname()
        names, public = [*names, own, f"{own}.local"], True
    token = token or (secrets.token_urlsafe(24) if public else None)
    return Access(token, frozenset(name.lower() for name in names))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise GaonengError(f"port {port} is taken or reserved; give --port another") from None
        raise GaonengError(f"{host} is not an address of this machine; check --host") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
