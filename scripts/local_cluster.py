"""Two SolrCloud nodes on loopback, with TLS and a login. The first also runs ZooKeeper."""

import base64
import hashlib
import json
import os
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import requests

from scripts.local_solr import PREFIX, SOLR, Server, environment, free_port, install, wait_until

USER = "clipper"


class Cluster(NamedTuple):
    nodes: list[Server]
    password: str
    certificate: Path

    def url(self, collection: str, node: int = 0) -> str:
        return f"https://{USER}:{self.password}@127.0.0.1:{self.nodes[node].port}/solr/{collection}"

    def get(self, path: str, node: int = 0, login: bool = True) -> requests.Response:
        return requests.get(
            f"https://127.0.0.1:{self.nodes[node].port}/solr/{path}",
            auth=(USER, self.password) if login else None,
            verify=str(self.certificate),
            timeout=60,
        )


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
        zookeeper = f"127.0.0.1:{port + 1000}"
        # A dead node is noticed in seconds, and not the usual half minute.
        shared = _tls(folder) | {"ZK_CLIENT_TIMEOUT": "6000"}
        cluster = Cluster([], f"p@ss/#?{secrets.token_hex(8)}", folder / "certificate.pem")
        for number, mode in enumerate([["-c"], ["-z", zookeeper]]):
            home = folder / str(number)
            (home / "data").mkdir(parents=True)
            env = environment(home, free_port() if number else port) | shared
            server = Server([SOLR, "start", "-f", "--force", *mode], home, env)
            cluster.nodes.append(stack.enter_context(server))

        def both_answer(status: int, login: bool) -> bool:
            answers = (cluster.get("admin/collections?action=LIST", n, login) for n in (0, 1))
            return all(answer.status_code == status for answer in answers)

        wait_until(lambda: both_answer(200, False), *cluster.nodes)
        (folder / "security.json").write_text(_security(cluster.password))
        copy = [SOLR, "zk", "cp", folder / "security.json", "zk:/security.json", "-z", zookeeper]
        subprocess.run(copy, env=env, check=True, capture_output=True)
        wait_until(lambda: both_answer(401, False) and both_answer(200, True), *cluster.nodes)
        yield cluster
