"""Solr from conda-forge, run as a plain process: for machines with no Docker engine.

python -m scripts.local_solr    serves what `docker compose up` would, until Ctrl-C
"""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

CHECKOUT = Path(__file__).resolve().parents[1]
VERSION = "9.10.1"
CONFIGSET = CHECKOUT / "solr" / "configsets" / "windows"
PREFIX = CHECKOUT / ".cache" / f"solr-{VERSION}"
DISTRIBUTION = PREFIX / "libexec" / "apache-solr"
START_SECONDS = 180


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


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def wait_for(core: str, process: "subprocess.Popen[bytes] | None" = None) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and (process is None or process.poll() is None):
        try:
            if requests.get(f"{core}/select", {"q": "*:*", "rows": "0"}, timeout=5).ok:
                return
        except requests.RequestException:
            pass
        time.sleep(0.2)
    raise RuntimeError(f"Solr did not come up at {core}")


def environment(folder: Path, port: int) -> dict[str, str]:
    """What Solr's scripts need to keep to `folder` and to loopback."""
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
    }


@contextmanager
def serving(command: list[str], folder: Path, env: dict[str, str]) -> Iterator[str]:
    """Run a command that starts Solr, and give the core's address."""
    core = f"http://127.0.0.1:{env['SOLR_PORT']}/solr/windows"
    log = folder / "output.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        try:
            wait_for(core, process)
        except RuntimeError as error:
            error.add_note(log.read_text(errors="replace")[-3000:])
            raise
        yield core
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def running(port: int | None = None) -> Iterator[str]:
    """The address of an empty core, for as long as the block lasts."""
    install()
    with tempfile.TemporaryDirectory(prefix="solr-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        shutil.copytree(CONFIGSET, folder / "data" / "windows")
        (folder / "data" / "windows" / "core.properties").touch()
        command = [str(DISTRIBUTION / "bin" / "solr"), "start", "-f", "--force"]
        with serving(command, folder, environment(folder, port or free_port())) as core:
            yield core


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with running(8983) as address:
        print(f"Solr serves {address}; Ctrl-C stops it", flush=True)
        try:
            signal.pause()
        except KeyboardInterrupt:
            print()
