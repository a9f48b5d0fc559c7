"""Whatever befalls `index`, nothing is lost, no search sees half a video, and a rerun mends."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pysolr
import pytest

from gaoneng import GaonengError, api
from gaoneng.engine.solr import SolrEngine, connection, engine
from gaoneng.home import home_folder
from gaoneng.library import Library
from gaoneng.progress import Progress
from scripts import local_solr
from tests.faults.trials import ROUNDS, bookends, killed, points, stored, suffering, write_film
from tests.sample import Heard
from tests.web.serving import Server


def test_killed(engine_url, update):
    for number, _ in enumerate(killed(update.reset, *update.command)):
        update.check_nothing_is_lost()
        if number % 2:  # a search mends too, which must not be what makes the rerun work
            update.check_search_is_whole(engine_url)
        update.check_running_again_mends(engine_url)


def test_on_a_full_disk(update):
    for size in points(40_000, 200_000):
        update.reset()
        done = suffering("full", size, *update.command)
        (line,) = done.stderr.splitlines()
        assert done.returncode == 1
        assert "room" in line
        update.check_nothing_is_lost()
        update.check_search_is_whole()
        update.check_running_again_mends()


@pytest.fixture(scope="module")
def own_solr():
    with local_solr.running() as server:
        yield server


def after_batch(patch, number, fault):
    """Have `fault` happen once, when Solr has been sent so many batches."""
    send, sent = SolrEngine._send, iter(range(1000))

    def send_and_count(self, batch):
        send(self, batch)
        if next(sent) == number:
            fault()

    patch.setattr(engine, "BATCH_WINDOWS", 25)
    patch.setattr(SolrEngine, "_send", send_and_count)


def wipe(server):
    pysolr.Solr(server.core).delete(q="*:*", commit=True)


def test_solr_wiped_meanwhile_is_mended_in_the_same_run(own_solr, update, monkeypatch):
    for batch in points(0, 14):
        wipe(own_solr)
        update.reset(own_solr.core)
        with monkeypatch.context() as patch:
            after_batch(patch, batch, lambda: wipe(own_solr))
            update.run(solr=own_solr.core)
        assert pysolr.Solr(own_solr.core).search("*:*").hits == 8 * 60
        update.check_running_again_mends(own_solr.core)


@pytest.mark.parametrize("fault", ["hangs", "restarts"])
def test_solr_stops_meanwhile(own_solr, update, monkeypatch, fault):
    def hang():
        os.killpg(own_solr.process.pid, signal.SIGSTOP)

    # A restart takes ten seconds, so it is tried less often.
    for batch in points(0, 10)[ROUNDS // 4 :: 3]:
        wipe(own_solr)
        update.reset(own_solr.core)
        with monkeypatch.context() as patch, pytest.raises(GaonengError, match="not answer"):
            patch.setattr(connection, "ANSWER_SECONDS", 1.5 if fault == "hangs" else 60)
            after_batch(patch, batch, hang if fault == "hangs" else own_solr.kill)
            try:
                update.run(solr=own_solr.core)
            finally:
                if fault == "hangs":
                    os.killpg(own_solr.process.pid, signal.SIGCONT)
        if fault == "restarts":
            local_solr.wait_for(own_solr.core, own_solr.start())
        update.check_nothing_is_lost()
        update.check_search_is_whole(own_solr.core)
        update.check_running_again_mends(own_solr.core)


def test_solr_wiped_during_a_search_gives_the_whole_answer(own_solr, update, monkeypatch):
    update.run(solr=own_solr.core)
    rank, wipes = SolrEngine.rank, iter([True, True])

    def wipe_and_rank(*arguments):
        if next(wipes, False):
            wipe(own_solr)
        return rank(*arguments)

    monkeypatch.setattr(SolrEngine, "rank", wipe_and_rank)
    assert bookends(own_solr.core) == sorted(update.after)


def test_a_search_passes_over_what_another_process_has_half_sent(solr_url, update):
    update.run(solr=solr_url)
    with Library.open(home_folder()) as library, library.index_state.locked(None):
        film = f"{library.index_state.copy_id()}-{library.named('film3').id}"
        pysolr.Solr(solr_url).delete(q=f"id:/{film}\\!.*00005./", commit=True)
        assert bookends(solr_url) == sorted(update.after.keys() - {"film3"})
        api.search("bookend", solr=solr_url, progress=(heard := Heard()))
        assert "still indexing 1 video" in heard
    assert bookends(solr_url) == sorted(update.after)


def test_an_indexer_waits_its_turn_and_says_so(update):
    class Waits(Progress):
        def update(self, task, done, total):
            if "Waiting" in task:
                raise TimeoutError

    update.reset()
    with Library.open(home_folder()) as library, library.index_state.locked(None):
        with pytest.raises(TimeoutError):
            update.run(progress=Waits())
        assert stored() == update.before


def test_two_indexers_and_the_server_at_once(engine_url, update, tmp_path):
    update.reset()
    for number in range(8, 20):
        write_film(tmp_path / ("other" if number < 17 else "uploads"), number)
    index = [sys.executable, "-m", "gaoneng", "index", update.folder, "--labels", update.folder]
    selected = {"GAONENG_SOLR_URL": engine_url or ""}
    with Server(home_folder(), **selected) as server, ThreadPoolExecutor() as pool:
        runs = [pool.submit(subprocess.run, index + more) for more in ([], [tmp_path / "other"])]
        uploads = [pool.submit(server.add, path) for path in (tmp_path / "uploads").glob("*.json")]
        while not all(each.done() for each in runs + uploads):
            assert {"film0", "film1"} <= set(bookends())
            assert server.ask("GET", "search?q=bookend").ok
        assert [run.result().returncode for run in runs] == [0, 0]
        for upload in uploads:
            upload.result()
    assert bookends() == sorted(f"film{number}" for number in range(20))
    assert stored().items() >= update.after.items()
