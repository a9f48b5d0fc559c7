"""Solr from conda-forge, run as a plain process: for machines with no Docker engine.

python -m scripts.local_solr    serves what `docker compose up` would, until Ctrl-C
"""

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import requests

CHECKOUT = Path(__file__).resolve().parents[1]
VERSION = "9.10.1"
CONFIGSET = CHECKOUT / "solr" / "configsets" / "windows"
PREFIX = CHECKOUT / ".cache" / f"solr-{VERSION}"
DISTRIBUTION = PREFIX / "libexec" / "apache-solr"
SOLR = DISTRIBUTION / "bin" / "solr"
PATIENCE = 600  # seconds; only a Solr that has hung uses them up, however busy the machine


def install() -> None:
    """Put Solr, its Java and docker-compose under PREFIX, unless they are there."""
    done = PREFIX / "installed"
    if not done.exists():
        asyncio.run(_install())
        done.touch()


async def _install() -> None:
    import rattler

    wanted = [f"apache-solr =={VERSION}", "openjdk 21.*", "docker-compose"]
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(records, PREFIX, show_progress=False)


def free_port(also: int = 0) -> int:
    """A free port, with `port + also` free too, below the range used for outgoing connections."""
    while True:
        port = 20_000 + secrets.randbelow(10_000)
        with suppress(OSError):
            for each in (port, port + also):
                socket.create_server(("127.0.0.1", each)).close()
            return port


class Server:
    """A command that runs Solr, for as long as a `with` block lasts."""

    def __init__(self, command: Sequence[str | Path], folder: Path, env: dict[str, str]) -> None:
        self._command, self._env = command, env
        self.port, self.log = int(env["SOLR_PORT"]), folder / "output.log"
        self.core = f"http://127.0.0.1:{self.port}/solr/windows"

    def start(self) -> Self:
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                self._command, env=self._env, stdout=output, stderr=output, start_new_session=True
            )
        return self

    def kill(self, *_: object) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    __enter__, __exit__ = start, kill


def wait_until(ready: Callable[[], bool], *servers: Server) -> None:
    """Poll `ready`; fail with the servers' logs if one of them exits, or time runs out."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline and all(each.process.poll() is None for each in servers):
        with suppress(requests.RequestException):
            if ready():
                return
        time.sleep(0.2)
    logs = (each.log.read_text(errors="replace")[-3000:] for each in servers)
    raise RuntimeError("\n".join(["Solr did not get ready", *logs]))


def wait_for(core: str, *servers: Server) -> None:
    query = f"{core}/select?q=*:*&rows=0"
    wait_until(lambda: requests.get(query, timeout=PATIENCE).ok, *servers)


def environment(folder: Path, port: int) -> dict[str, str]:
    """Variables that make Solr write only in `folder`, and listen only on loopback."""
    (java,) = PREFIX.glob("lib/jvm/bin/java")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SOLR_")}
    return inherited | {
        "SOLR_JAVA_HOME": str(java.parents[1]),
        "SOLR_HOME": str(folder / "data"),
        "SOLR_LOGS_DIR": str(folder / "logs"),
        "SOLR_PID_DIR": str(folder),
        "SOLR_HOST": "127.0.0.1",
        "SOLR_JETTY_HOST": "127.0.0.1",
        "SOLR_PORT": str(port),
        "STOP_PORT": str(free_port()),
        # By default a node gives up on a slow ZooKeeper within 30 s, and shuts down.
        "SOLR_WAIT_FOR_ZK": str(PATIENCE),
        "ZK_CLIENT_TIMEOUT": str(PATIENCE * 1000),
        "SOLR_OPTS": f"-DzkConnectTimeout={PATIENCE * 1000}",
    }


@contextmanager
def running(
    port: int | None = None, configset: Path = CONFIGSET, kept: Path | None = None
) -> Iterator[Server]:
    """A Solr with an empty core, or with the one that it keeps in the folder `kept`."""
    install()
    with tempfile.TemporaryDirectory(prefix="solr-", ignore_cleanup_errors=True) as name:
        folder = kept or Path(name)
        shutil.copytree(configset, folder / "data" / "windows", dirs_exist_ok=True)
        (folder / "data" / "windows" / "core.properties").touch()
        env = environment(folder, port or free_port())
        with Server([SOLR, "start", "-f", "--force"], folder, env) as server:
            wait_for(server.core, server)
            yield server


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with running(8983) as solr:
        print(f"Solr serves {solr.core}; Ctrl-C stops it", flush=True)
        try:
            signal.pause()
        except KeyboardInterrupt:
            print()
