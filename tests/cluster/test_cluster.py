"""--cluster, on a real scheduler and two workers. benchmarks/cluster.py gives each a network."""

import shutil
import time
from itertools import count

import dask
import numpy as np
import pytest
from distributed import Client, Security

from benchmarks.speech import filmed, real_speech
from benchmarks.voices import talk
from gaoneng import GaonengError, api
from gaoneng.cluster import cluster_pool, connection, executor
from gaoneng.parallel import in_order
from gaoneng.progress import Progress
from scripts.local_solr import free_port
from tests import sample
from tests.cluster.processes import Processes, make_certificate, tls_settings, write_settings
from tests.reel.videos import make_video
from tests.shared import CHECKOUT, needs_shared
from tests.speech.conftest import tiny_model as tiny_model


class Cluster(Processes):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.address = folder, f"tls://127.0.0.1:{free_port()}"
        self.settings = tls_settings(*make_certificate(folder))
        config = write_settings(folder / "dask.json", self.settings)
        self._env = {"DASK_CONFIG": str(config), "PYTHONPATH": str(CHECKOUT)}
        self.workers, self._numbers = {}, count(1)

    def open(self):
        self.scheduler(self.folder / "scheduler", self.address, **self._env)
        with dask.config.set(self.settings):
            client = Client(self.address, security=Security(), set_as_default=False, timeout=100)
        self.client = self.enter_context(client)

    def fill(self):
        while len(self.workers) < 2:
            name = f"worker{next(self._numbers)}"
            self.workers[name] = self.worker(self.folder / name, self.address, name, **self._env)
        self.client.wait_for_workers(2, timeout=100)

    def busy_worker(self):
        known = self.client.scheduler_info(n_workers=-1)["workers"]
        return next((known[at]["name"] for at, on in self.client.processing().items() if on), None)

    def done(self):
        """The kinds of task that workers have finished."""
        return self.client.run_on_scheduler(lambda dask_scheduler: [*dask_scheduler.task_prefixes])


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.open()
        yield cluster


@pytest.fixture
def cluster(running):
    running.fill()
    with dask.config.set(running.settings):
        yield running
    assert not list(running.folder.rglob("library.sqlite"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_clips_are_those_of_one_machine_even_if_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    class Kills(Progress):
        def update(self, task, done, total):
            if len(cluster.workers) == 2 and (name := cluster.busy_worker()):
                cluster.workers.pop(name).kill()

    video = make_video(tmp_path / "night.flv", 24)
    sample.write_json(tmp_path / "night.json", sample.chatter(24))
    (tmp_path / "night.srt").write_text("1\n00:00:02,000 --> 00:00:05,000\n你好\n", "utf-8")
    (clips := tmp_path / "clips.txt").write_text("1 14 前方高能\n17 20 again\n", "utf-8")
    options = {"clips": clips, "split": True, "post": True, "shape": "both", "card": True}
    monkeypatch.setenv("GAONENG_CLUSTER", cluster.address)
    api.cut(video, output=tmp_path / "there", progress=Kills(), **options)
    api.cut(video, output=tmp_path / "here", cluster="", **options)
    assert len(cluster.workers) == 1
    assert len(contents(tmp_path / "here")) == 12
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_the_index_is_that_of_one_machine(cluster, command, tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "data", tmp_path / "data")
    (tmp_path / "data/broken.xml").write_text("<html></html>")
    monkeypatch.chdir(tmp_path)
    seen = []
    for home, more in ("here", []), ("there", ["--cluster", cluster.address]):
        monkeypatch.setenv("GAONENG_HOME", str(tmp_path / home))
        indexed = command("index", "data", *more)
        assert "broken.xml" in indexed.err
        found = command("search", "哈哈", "--json").rows
        assert command("reindex", *more).status == 0
        assert command("search", "哈哈", "--json").rows == found != []
        seen.append((indexed.status, command("list", "--json").rows, found))
    assert seen[0] == seen[1]
    assert {"read_if_sent", "Stored_prepare"} & {*cluster.done()}


@needs_shared
def test_a_transcript_is_that_of_one_machine(cluster, tiny_model, tmp_path, monkeypatch):
    """The first window settles the language, even for the second, which is in another."""
    english, _ = talk(real_speech("en")[:2], 8, (1, 1))
    chinese, _ = talk(real_speech("zh")[:1], 8, (1, 1))
    path = filmed(np.concatenate([english, np.zeros(30 * 16_000), chinese]), tmp_path / "a.mp4")
    heard = []
    for home, address in ("here", None), ("there", cluster.address):
        monkeypatch.setenv("GAONENG_HOME", str(tmp_path / home))
        heard.append(api.transcribe(path, all=True, speech_model=tiny_model, cluster=address))
    assert heard[0].cues[0].start < 8 < 38 < heard[0].cues[-1].start
    assert heard[0] == heard[1]
    assert "Task_transcribe" in cluster.done()


def test_other_versions_are_named_and_refused(cluster, monkeypatch):
    def checks():
        return [each for each in api.doctor(cluster=cluster.address) if each.part == "cluster"]

    assert {check.state for check in checks()} == {"ok"}
    monkeypatch.setitem(executor.versions(), "av", "1.0")
    broken = [check.detail for check in checks() if check.state == "broken"]
    assert [any(name in each for each in broken) for name in cluster.workers] == [True, True]
    with pytest.raises(GaonengError, match=r"av .* ≠ 1\.0"):
        api.index(sample.FILES, cluster=cluster.address)


def test_a_stranger_s_certificate_is_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 1)
    other = tls_settings(*make_certificate(tmp_path))
    with dask.config.set(other), pytest.raises(GaonengError, match="cannot be reached"):
        api.reindex(cluster=cluster.address)


@pytest.mark.parametrize(
    ("address", "told"),
    [
        ("tcp://127.0.0.1:port", "no scheduler's address"),
        ("http://127.0.0.1:8786", "no scheduler's address"),
        ("tcp://scheduler.invalid:8786", "has no TLS"),
        ("scheduler.invalid", "tls://scheduler.invalid:8786 needs certificates"),
    ],
)
def test_an_address_is_checked_before_anything_is_sent(command, monkeypatch, address, told):
    monkeypatch.setattr("distributed.Client", None)
    assert told in command("reindex", "--cluster", address).refusal


@pytest.mark.parametrize(("lost", "told"), [(0, "stopped answering"), (1, "has no workers")])
def test_a_cluster_that_goes_away_is_an_error(tmp_path, monkeypatch, lost, told):
    monkeypatch.setattr(executor, "WORKERLESS_SECONDS", 0)
    address = f"tcp://127.0.0.1:{free_port()}"
    with Processes() as processes:
        started = processes.scheduler(tmp_path, address), processes.worker(tmp_path, address, "a")
        monkeypatch.setattr(connection, "CONNECT_SECONDS", 100)
        with cluster_pool(address) as pool, pytest.raises(GaonengError, match=told):
            list(in_order(time.sleep, [100], lambda _: 0, pool, started[lost].kill))
