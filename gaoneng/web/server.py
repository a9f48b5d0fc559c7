"""Starting the page, the API and the workers."""

import errno
import logging
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.jobs.supervisor import Supervisor
from gaoneng.web.guard import Access, is_loopback
from gaoneng.web.token import server_token

STOP_SECONDS = 2  # for answers under way; a video that is playing would never end


def serve(
    host: str,
    port: int,
    names: Sequence[str],
    folders: Sequence[Path],
    ready: Callable[[str], None],
) -> None:
    """Run until interrupted. `ready` is given the page's link once connections are taken."""
    with closing(_listen(host, port)) as listener:
        address, port = listener.getsockname()[:2]
        # The first worker starts up while this process loads the framework.
        with Supervisor() as supervisor, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            access = _access(address, [host, *names], public=bool(names))
            import uvicorn

            from gaoneng.api.folders import Folders
            from gaoneng.web.app import create_app

            config = uvicorn.Config(
                create_app(access, Folders(folders), supervisor.wake),
                log_level="warning",
                lifespan="off",
                ws="none",
                server_header=False,
                timeout_graceful_shutdown=STOP_SECONDS,
            )
            shown = socket.gethostname() if address in ("0.0.0.0", "::") else host
            ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/?token={access.token}")
            server = uvicorn.Server(config)
            # Breaking off the answers under way is what was asked for, and no fault to report.
            logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
            server.run([listener])


def _access(address: str, names: Sequence[str], public: bool) -> Access:
    if not is_loopback(address):
        own = socket.gethostname()
        names, public = [*names, own, f"{own}.local"], True
    return Access(server_token(), frozenset(name.lower() for name in names), public)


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
