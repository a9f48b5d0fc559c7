"""The compose file, by docker-compose's own reading and the image's own start-up scripts."""

import json
import os
import shutil
import subprocess

import pytest

from gaoneng import api
from gaoneng.engine.solr import admin
from gaoneng.engine.solr.connection import Connection
from scripts import local_solr
from tests import sample
from tests.nights.recorder import chat, write_night
from tests.shared import CHECKOUT
from tests.web.serving import Server, eventually

NEW_FIELD = '<field name="added" type="terms"/>'


def configured(profile):
    local_solr.install()
    compose = local_solr.PREFIX / "bin" / "docker-compose"
    config = [compose, "--profile", profile, "config", "--format", "json"]
    output = subprocess.run(config, cwd=CHECKOUT, capture_output=True, check=True).stdout
    return json.loads(output)["services"]


@pytest.fixture(scope="module")
def services():
    return configured("cloud")


def as_the_image_runs(service, folder, port, renamed=None):
    """The image's fixed folders are moved under `folder`; its scripts are otherwise as shipped."""
    shipped = local_solr.DISTRIBUTION / "docker" / "scripts"
    scripts = shutil.copytree(shipped, folder / "bin", dirs_exist_ok=True)
    (folder / "initdb").mkdir(exist_ok=True)
    moves = {
        "/var/solr": folder,
        "/opt/solr": local_solr.DISTRIBUTION,
        "/docker-entrypoint-initdb.d": folder / "initdb",
    }
    # The image's user is not root, as the tests' may be.
    (scripts / "solr").write_text('#!/bin/sh\nexec /opt/solr/bin/solr "$@" --force\n')
    for script in scripts.iterdir():
        text = script.read_text()
        for fixed, moved in moves.items():
            text = text.replace(fixed, str(moved))
        script.write_text(text)
        script.chmod(0o755)
    names = {volume["target"]: volume["source"] for volume in service["volumes"]} | (renamed or {})
    start = [scripts / "docker-entrypoint.sh", *(names.get(a, a) for a in service["command"])]
    env = local_solr.environment(folder, port)
    env["PATH"] = f"{scripts}{os.pathsep}{env['PATH']}"
    return local_solr.Server(start, folder, env)


def is_healthy(service, port):
    check = [word.replace("8983", str(port)) for word in service["healthcheck"]["test"][1:]]
    return subprocess.run(check).returncode == 0


def test_each_service_pins_solr_and_keeps_to_loopback(services):
    assert {name: each.get("profiles") for name, each in services.items()} == {
        "solr": None,
        "node1": ["cloud"],
        "node2": ["cloud"],
    }
    for service in services.values():
        assert service["image"] == f"solr:{local_solr.VERSION}"
        assert [port["host_ip"] for port in service["ports"]] == ["127.0.0.1"]
        assert {v["target"]: v["type"] for v in service["volumes"]}["/var/solr"] == "volume"


def test_the_default_service_makes_a_healthy_core(services, tmp_path, monkeypatch):
    service, port = services["solr"], local_solr.free_port()
    assert not is_healthy(service, port)
    with as_the_image_runs(service, tmp_path, port) as server:
        local_solr.wait_until(lambda: is_healthy(service, port), server)
        assert api.index(sample.NOODLES, solr=server.core).added == ["sample-noodle-master"]
        assert "bin/solr create -c windows" in admin.update_command(Connection(server.core))
        monkeypatch.setattr(admin, "COMPOSE_CORE", str(tmp_path / "data" / "windows"))
        assert admin.update_command(Connection(server.core)).startswith("docker compose up")


def started(service, folder, configset):
    """Run the start-up to the point at which it would run Solr, and give the core's folder."""
    server = as_the_image_runs(service, folder, 8983, {"/configsets/windows": configset})
    (folder / "bin" / "solr-foreground").write_text("#!/bin/sh\n")
    assert server.start().process.wait() == 0
    return folder / "data" / "windows"


def test_each_start_brings_the_core_up_to_the_configset(services, tmp_path):
    configset = shutil.copytree(local_solr.CONFIGSET, tmp_path / "configset")
    schema, volume = configset / "conf" / "schema.xml", tmp_path / "volume"
    (volume / "data" / "windows").mkdir(parents=True)  # as a start that failed left it
    core = started(services["solr"], volume, configset)
    assert (core / "core.properties").exists()
    (index := core / "data").mkdir()
    for old, new, is_kept in [
        ("</schema>", f"{NEW_FIELD}\n</schema>", True),
        ('name="norm" type="float"', 'name="norm" type="long"', False),
    ]:
        schema.write_text(schema.read_text().replace(old, new))
        started(services["solr"], volume, configset)
        assert new in (core / "conf" / "schema.xml").read_text()
        assert index.exists() == is_kept


def with_a_new_field(folder):
    """The configset of a later release."""
    later = shutil.copytree(local_solr.CONFIGSET, folder / "windows")
    schema = later / "conf" / "schema.xml"
    schema.write_text(schema.read_text().replace("</schema>", f"{NEW_FIELD}\n</schema>"))
    return later


def test_the_cloud_profile_makes_a_cluster_of_two(services, tmp_path, monkeypatch):
    first, second = local_solr.free_port(also=1000), local_solr.free_port()
    zookeeper = {"node1:9983": f"127.0.0.1:{first + 1000}"}
    assert services["node2"]["depends_on"]["node1"]["condition"] == "service_healthy"
    with as_the_image_runs(services["node1"], tmp_path / "1", first) as one:
        local_solr.wait_until(lambda: is_healthy(services["node1"], first), one)
        with as_the_image_runs(services["node2"], tmp_path / "2", second, zookeeper) as two:
            local_solr.wait_until(lambda: is_healthy(services["node2"], second), two)
            assert api.create_collection(solr=one.core) == 2
            assert api.index(sample.NOODLES, solr=two.core).added == ["sample-noodle-master"]
            monkeypatch.setattr(admin, "CONFIGSET", with_a_new_field(tmp_path))
            solr = Connection(two.core)
            assert admin.differences(solr) == ["has no field added"]
            assert admin.update_command(solr) == "gaoneng create-collection"
            assert api.create_collection(solr=one.core) == 0
            assert admin.differences(solr) == []
            assert solr.client.search("*:*").hits


def test_the_page_and_the_watcher_share_a_home_and_only_read_the_recordings(tmp_path, monkeypatch):
    monkeypatch.setenv("SINCE", "2024-03-01")
    services = configured("watch")
    write_night(tmp_path / "recordings", chat(bursts=(450,)), (0, 900))
    for path in (tmp_path / "recordings").glob("*/*"):
        os.utime(path, (0, 0))
    commands = {}
    for name in ("page", "watcher"):
        mounts = {each["target"]: each for each in services[name]["volumes"]}
        assert mounts["/recordings"]["read_only"]
        assert mounts["/state"]["source"] == "watch-state"
        words = services[name]["command"]
        commands[name] = [f"{tmp_path}{word}" if word in mounts else word for word in words]
    assert [port["host_ip"] for port in services["page"]["ports"]] == ["127.0.0.1"]
    with Server(tmp_path / "home", *commands["page"][1:], "--host", "127.0.0.1") as page:
        assert page.command(*commands["watcher"], "--once").returncode == 0
        (room,) = eventually(lambda: page.get("rooms"))
    assert room["streamer"] == "小夜"
    assert any((tmp_path / "clips/小夜/2024-03-01").glob("01_0007*.jpg"))
