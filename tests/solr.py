"""A real Solr: the one at GAONENG_SOLR_URL, else a container, else a local process."""

import os
from contextlib import contextmanager, nullcontext

import docker
import yaml

from scripts import local_solr
from tests.shared import CHECKOUT

# Read before any test's environment is cleaned.
GIVEN_URL = os.environ.get("GAONENG_SOLR_URL")


def real_solr():
    """A context that gives a core's address."""
    if GIVEN_URL:
        return nullcontext(GIVEN_URL)
    try:
        client = docker.from_env(timeout=600)
    except docker.errors.DockerException:
        return _process()
    return _container(client)


@contextmanager
def _process():
    with local_solr.running() as server:
        yield server.core


@contextmanager
def _container(client):
    service = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_bytes())["services"]["solr"]
    port = local_solr.free_port()
    container = client.containers.run(
        service["image"],
        service["command"],
        detach=True,
        ports={"8983/tcp": ("127.0.0.1", port)},
        user=service["user"],
        volumes=[f"{CHECKOUT}{each[1:]}" for each in service["volumes"] if each.startswith("./")],
    )
    try:
        core = f"http://127.0.0.1:{port}/solr/windows"
        local_solr.wait_for(core)
        yield core
    finally:
        container.remove(force=True, v=True)
