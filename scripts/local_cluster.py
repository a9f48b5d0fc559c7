"""Two SolrCloud nodes on loopback, with TLS and a login. The first also runs ZooKeeper."""

import base64
import hashlib
import json
import os
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import requests
from kazoo.client import KazooClient
from kazoo.exceptions import NoNodeError

from scripts.local_solr import (
    PATIENCE,
    PREFIX,
    SOLR,
    Server,
    environment,
    free_port,
    install,
    wait_until,
)

USER = "clipper"
# By default ZooKeeper takes any node for dead that has been silent for 40 s.
ZOOKEEPER_SETTINGS = f"maxSessionTimeout={PATIENCE * 1000}\nadmin.enableServer=false\n"


class Cluster(NamedTuple):
    nodes: list[Server]
    password: str
    certificate: Path
    zookeeper: KazooClient

    def url(self, collection: str, node: int = 0) -> str:
        return f"https://{USER}:{self.password}@127.0.0.1:{self.nodes[node].port}/solr/{collection}"

    def get(self, path: str, node: int = 0, login: bool = True) -> requests.Response:
        return requests.get(
            f"https://127.0.0.1:{self.nodes[node].port}/solr/{path}",
            auth=(USER, self.password) if login else None,
            verify=str(self.certificate),
            timeout=PATIENCE,
        )

    def notice_death(self, node: int) -> None:
        """Do what ZooKeeper does when a killed node times out: delete its ephemeral entries.

        A time-out short enough to wait for would also drop live nodes on a busy machine.
        """
        live = f"/live_nodes/127.0.0.1:{self.nodes[node].port}_solr"
        session, paths = self.zookeeper.exists(live).ephemeralOwner, ["/"]
        deletions = self.zookeeper.transaction()
        while paths:
            with suppress(NoNodeError):
                children, entry = self.zookeeper.get_children(path := paths.pop(), None, True)
                paths += [f"{path.rstrip('/')}/{child}" for child in children]
                if entry.ephemeralOwner == session:
                    deletions.delete(path)
        deletions.commit()


def _tls(folder: Path) -> dict[str, str]:
    """Make a certificate for 127.0.0.1, and give the settings that use it."""
    store, secret = folder / "keys" / "store.p12", secrets.token_hex(8)
    store.parent.mkdir()
    keytool = [PREFIX / "lib/jvm/bin/keytool", "-keystore", store, "-storepass", secret]
    for action in (
        ["-genkeypair", "-keyalg", "EC", "-dname", "CN=127.0.0.1", "-ext", "SAN=IP:127.0.0.1"],
        ["-exportcert", "-rfc", "-file", folder / "certificate.pem"],
    ):
        subprocess.run([*keytool, *action], check=True, capture_output=True)
    return {
        f"SOLR_SSL_{kind}_STORE{name}": value
        for kind in ("KEY", "TRUST")
        for name, value in (("", str(store)), ("_PASSWORD", secret))
    }


def _security(password: str) -> str:
    salt = os.urandom(32)
    digest = hashlib.sha256(hashlib.sha256(salt + password.encode()).digest()).digest()
    stored = f"{base64.b64encode(digest).decode()} {base64.b64encode(salt).decode()}"
    plugin = {"class": "solr.BasicAuthPlugin", "blockUnknown": True, "credentials": {USER: stored}}
    return json.dumps({"authentication": plugin})


@contextmanager
def running() -> Iterator[Cluster]:
    install()
    with (
        tempfile.TemporaryDirectory(prefix="solr-", ignore_cleanup_errors=True) as name,
        ExitStack() as stack,
    ):
        folder, port = Path(name), free_port(also=1000)
        address, tls = f"127.0.0.1:{port + 1000}", _tls(folder)
        zookeeper = KazooClient(address, timeout=PATIENCE)
        cluster = Cluster(
            [], f"p@ss/#?{secrets.token_hex(8)}", folder / "certificate.pem", zookeeper
        )

        def all_answer(status: int, login: bool) -> bool:
            nodes = range(len(cluster.nodes))
            answers = (cluster.get("admin/collections?action=LIST", n, login) for n in nodes)
            return all(answer.status_code == status for answer in answers)

        # One after the other, since the second node needs the first one's ZooKeeper.
        for number, mode in enumerate([["-c"], ["-z", address]]):
            home = folder / str(number)
            (home / "data").mkdir(parents=True)
            (home / "data" / "zoo.cfg").write_text(ZOOKEEPER_SETTINGS)
            env = environment(home, free_port() if number else port) | tls
            server = Server([SOLR, "start", "-f", "--force", *mode], home, env)
            cluster.nodes.append(stack.enter_context(server))
            wait_until(lambda: all_answer(200, False), *cluster.nodes)

        zookeeper.start(PATIENCE)
        stack.callback(zookeeper.close)
        stack.callback(zookeeper.stop)
        zookeeper.set("/security.json", _security(cluster.password).encode())
        wait_until(lambda: all_answer(401, False) and all_answer(200, True), *cluster.nodes)
        yield cluster
