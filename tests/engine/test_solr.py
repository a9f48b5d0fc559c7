import os
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import requests

import gaoneng
from gaoneng import api
from gaoneng.engine.interface import Documents
from gaoneng.engine.solr import SolrEngine, connection
from scripts import local_solr
from tests import sample
from tests.shared import CHECKOUT, DATA, needs_shared


@pytest.mark.parametrize(
    "arguments",
    [
        ["index", sample.NIGHT_MARKET, "--window", "45"],
        ["search", "猫"],
        ["find", sample.NIGHT_MARKET, "--method", "tfidf"],
        ["remove", "sample-noodle-master"],
        ["reindex", "--window", "45"],
        ["compare"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_solr_down_is_one_line_and_leaves_the_library_as_it_was(command, tmp_path, arguments):
    api.index(sample.NOODLES, labels=sample.LABELS / "sample-noodle-master.txt")
    library = tmp_path / "home" / "library.sqlite"
    before = dump(library)
    url = f"http://me:secret@127.0.0.1:{local_solr.free_port()}/solr/windows"
    line = command(*arguments, "--solr", url).refusal
    assert "does not answer" in line
    assert "secret" not in line
    assert dump(library) == before


def dump(path):
    import sqlite3
    from contextlib import closing

    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_a_solr_that_hangs_times_out(monkeypatch):
    monkeypatch.setattr(connection, "ANSWER_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        engine = SolrEngine(f"http://127.0.0.1:{silent.getsockname()[1]}/solr/windows", "x")
        with pytest.raises(gaoneng.GaonengError, match="in time"):
            engine.held()


def test_a_wrong_address_says_what_is_wrong(command, solr_url):
    assert "not a Solr core" in command("search", "猫", "--solr", solr_url + "-missing").refusal
    assert "not an address" in command("search", "猫", "--solr", "localhost:8983").refusal


@pytest.mark.parametrize("path", ["", "/", "/solr/#/", "/solr/windows/select?q=*:*"])
def test_an_address_that_ends_in_no_core_is_refused_unasked(path):
    with pytest.raises(gaoneng.GaonengError, match="not an address of a core"):
        connection.Connection(f"http://me:secret@127.0.0.1:1{path}")


@pytest.mark.parametrize(("status", "body"), [(200, "{}"), (200, "[1]"), (400, '{"error": "no"}')])
def test_another_kind_of_server_is_not_taken_for_solr(command, status, body):
    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            head = f"HTTP/1.0 {status} No\r\nContent-Type: application/json\r\n\r\n"
            self.wfile.write((head + body).encode())

    with HTTPServer(("127.0.0.1", 0), Other) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/solr/windows"
        for arguments in (["search", "猫"], ["create-collection"]):
            assert "not a Solr core" in command(*arguments, "--solr", url).refusal
        assert "not a Solr core" in {c.part: c.detail for c in api.doctor(solr=url)}["engine"]
        server.shutdown()


def test_a_server_is_not_started_on_a_solr_that_is_down(command, monkeypatch):
    monkeypatch.setenv("GAONENG_SOLR_URL", f"http://127.0.0.1:{local_solr.free_port()}/solr/x")
    monkeypatch.delattr("uvicorn.Server")  # or a failure here would serve for ever
    assert "does not answer" in command("serve", "--port", "0").refusal


def test_switching_engines_just_works(command, solr_url, indexed_sample):
    embedded, through_solr = (
        command("search", "假发", "--json", *o) for o in ([], ["--solr", solr_url])
    )
    assert "embedded" in embedded.err
    assert solr_url in through_solr.err
    assert embedded.rows[0] | {"score": 0} == through_solr.rows[0] | {"score": 0}
    api.remove("sample-noodle-master")
    assert command("search", "假发", "--json", "--solr", solr_url).rows == []


def test_a_video_that_solr_holds_in_part_is_made_whole(solr_url):
    api.index(sample.NOODLES, solr=solr_url)
    whole = api.search("假发", solr=solr_url)
    deletion = {"delete": {"query": "text:假发"}}
    requests.post(f"{solr_url}/update?commit=true", json=deletion, timeout=30).raise_for_status()
    assert [s.start for s in api.search("假发", solr=solr_url)] == [s.start for s in whole] != []


def test_libraries_that_share_a_core_leave_each_other_alone(solr_url):
    other = SolrEngine(solr_url, "other")
    other.add([Documents("x!1", ["假发"], ["假 发"], [""])])
    try:
        api.index(sample.NIGHT_MARKET, solr=solr_url)
        api.reindex(solr=solr_url)
        assert api.search("假发", solr=solr_url) == []
        assert other.held() == {"x!1": 1}
    finally:
        other.clear()


def test_comparing_folders_leaves_nothing_in_solr(solr_url):
    def windows():
        return requests.get(f"{solr_url}/select?q=*:*", timeout=30).json()["response"]["numFound"]

    before = windows()
    api.compare(["tfidf"], data=CHECKOUT / "data", labels=sample.LABELS, solr=solr_url)
    assert windows() == before


def test_the_checkouts_three_scripts(solr_url):
    def script(*arguments):
        return subprocess.run(
            [sys.executable, "-m", *arguments],
            cwd=CHECKOUT,
            env=os.environ | {"GAONENG_SOLR_URL": solr_url},
            capture_output=True,
            text=True,
            check=True,
        )

    assert solr_url in script("indexer").stderr
    ranked = script("query", "sample-night-market").stdout
    assert "by tfidf" in ranked
    assert "这段" in ranked
    assert "臭豆腐" in ranked
    table = script("query", "sample-noodle-master", "--compare").stdout
    assert all(name in table for name in ("tfidf", "count", "word2vec", "doc2vec", "POS"))


@needs_shared
def test_both_engines_agree_on_real_films(solr_url):
    chow = DATA / "sets/chow"
    api.index(chow / "data", labels=chow / "label")
    for film, method in [("逃學威龍3", "tfidf"), ("喜劇之王", "tfidf"), ("食神", "nearest")]:
        found = (gaoneng.find(film, method=method, solr=url).clips for url in (None, solr_url))
        assert len(set.intersection(*({clip.span for clip in clips} for clips in found))) >= 9
    for text in ("我养你", "我養你", "经典 台词", "23333"):
        found = [api.search(text, solr=url) for url in (None, solr_url)]
        assert len(set.intersection(*({(s.video, s.start) for s in each} for each in found))) >= 9
        if text.startswith("我"):
            assert all(
                best.video == "喜劇之王" and best.start <= 3360 < best.end for best, *_ in found
            )
