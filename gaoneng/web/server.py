"""Starting the page, the API and the workers."""

import errno
import logging
import signal
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.hosts import is_loopback
from gaoneng.jobs.supervisor import Supervisor
from gaoneng.web.guard import WEBHOOK, Access, Guard
from gaoneng.web.token import server_token

if TYPE_CHECKING:
    import uvicorn

    from gaoneng.jobs.watcher import Watching

STOP_SECONDS = 2  # for answers under way; a video that is playing would never end


def serve(
    host: str,
    port: int,
    names: Sequence[str],
    folders: Sequence[Path],
    ready: Callable[[str], None],
    watching: Watching | None = None,
) -> None:
    """Run until interrupted. `ready` is given the page's link once connections are taken."""
    # The first worker starts up while this process loads the framework.
    with (
        closing(_listen(host, port)) as listener,
        Supervisor(watching) as supervisor,
        suppress(KeyboardInterrupt),
    ):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        access = _access(listener.getsockname()[0], [host, *names], public=bool(names))
        from gaoneng.api.folders import Folders
        from gaoneng.web.app import create_app

        server = _server(create_app(access, Folders(folders), supervisor.wake))
        ready(_link(listener, host, "/", access))
        server.run([listener])


@contextmanager
def taking_webhooks(host: str, port: int, names: Sequence[str]) -> Iterator[str]:
    """Store recorders' hints while the block runs. It is given the address to tell them."""
    from gaoneng.web.app import create_webhook_app

    with closing(_listen(host, port)) as listener:
        home_folder().mkdir(parents=True, exist_ok=True)
        access = _access(listener.getsockname()[0], [host, *names], public=bool(names))
        server = _server(create_webhook_app(access))
        (thread := Thread(target=server.run, args=([listener],))).start()
        try:
            yield _link(listener, host, WEBHOOK, access)
        finally:
            server.should_exit = True
            thread.join()


def _server(app: Guard) -> uvicorn.Server:
    import uvicorn

    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    # Breaking off the answers under way is what was asked for, and no fault to report.
    logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
    return server


def _link(listener: socket.socket, host: str, path: str, access: Access) -> str:
    address, port = listener.getsockname()[:2]
    shown = socket.gethostname() if address in ("0.0.0.0", "::") else host
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{port}{path}?token={access.token}"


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
