"""Connecting to a Dask scheduler. Dask runs whatever it is sent, so a network needs its TLS."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from gaoneng.errors import GaonengError
from gaoneng.extras import require_extra
from gaoneng.hosts import is_loopback

SCHEDULER_PORT = 8786  # Dask's default
CONNECT_SECONDS = 10
ENCRYPTED = "tls://"


@contextmanager
def connected(given: str) -> Iterator[Any]:
    """A Dask client, of a cluster that is closed to strangers and has a worker."""
    address = _checked(given)
    require_extra("cluster", "--cluster")
    import dask
    from distributed import Client
    from distributed.versions import VersionMismatchWarning

    # Each fault is told once, in our own words, and tasks are meant to be large.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "4 GiB"})
    security = _security(address)
    try:
        client = Client(
            address,
            timeout=CONNECT_SECONDS,
            security=security,
            set_as_default=False,
            direct_to_workers=False,
        )
    except OSError as error:
        raise GaonengError(
            f"{address} cannot be reached ({_first_cause(error)}); start dask scheduler there, "
            "and check that both have the same certificates"
        ) from None
    try:
        found = client.scheduler_info(n_workers=-1)
        # A scheduler that answers on loopback may be listening on the network too.
        for each in (found["address"], *found["workers"]):
            _refuse_if_exposed(each)
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise no_workers(address) from None
        yield client
    finally:
        with suppress(OSError):
            client.close()


def _first_cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return getattr(error, "strerror", None) or type(error).__name__


def no_workers(address: str) -> GaonengError:
    return GaonengError(f"{address} has no workers; start dask worker on each machine")


def _checked(given: str) -> str:
    """The address in full. Without a scheme it is TLS, unless it is this machine's loopback."""
    try:
        parts = urlsplit(given if "://" in given else f"//{given}")
        host, port = parts.hostname, parts.port or SCHEDULER_PORT
    except ValueError:
        host = None
    if not host or parts.scheme not in ("", "tcp", "tls") or parts.path.strip("/"):
        raise GaonengError(f"{given} is no scheduler's address; write it like tls://10.0.0.5:8786")
    scheme = parts.scheme or ("tcp" if is_loopback(host) else "tls")
    address = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    _refuse_if_exposed(address)
    return address


def _refuse_if_exposed(address: str) -> None:
    if not (address.startswith(ENCRYPTED) or is_loopback(urlsplit(address).hostname or "")):
        raise GaonengError(
            f"{address} has no TLS, so whoever reaches it can run code there; use tls://, or start "
            "the scheduler and its workers with --host 127.0.0.1 (see docs/cluster.md)"
        )


def _security(address: str) -> Any:
    """The certificates that Dask's own configuration names."""
    from distributed import Security

    security: Any = Security(require_encryption=address.startswith(ENCRYPTED))
    if security.require_encryption and not (security.tls_ca_file and security.tls_client_cert):
        raise GaonengError(
            f"{address} needs certificates; set distributed.comm.tls in Dask's configuration "
            "(see docs/cluster.md)"
        )
    try:
        security.get_connection_args("client")
    except OSError as error:
        raise GaonengError(
            f"The cluster's certificates cannot be read ({error.strerror}); "
            "check distributed.comm.tls in Dask's configuration"
        ) from None
    return security
