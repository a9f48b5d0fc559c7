import sqlite3
from contextlib import closing

import requests

from gaoneng import api, extras
from gaoneng.engine.solr import admin
from gaoneng.methods import models
from gaoneng.methods.reaction.method import Reaction
from scripts import local_solr
from tests import sample

OPTIONAL = "JavaScript"  # no extra installs it


def troubles(**options):
    checks = (check for check in api.doctor(**options) if check.part != OPTIONAL)
    return {check.part: check.detail for check in checks if check.state != "ok"}


def test_a_sound_set_up_passes(command, engine_url, indexed_sample):
    rows = command("doctor", "--json").rows
    assert {row["state"] for row in rows if row["part"] != OPTIONAL} == {"ok"}
    parts = {"library", "engine", "index", "models", "FFmpeg", "JavaScript", "fonts", "extras"}
    assert {row["part"] for row in rows} == parts


def test_an_index_out_of_step_is_told_and_left_alone(solr_url, indexed_sample):
    for _ in range(2):
        assert "6 video(s) absent" in troubles(solr=solr_url)["index"]
    api.reindex(solr=solr_url)
    assert troubles(solr=solr_url) == {}


def test_each_fault_comes_with_its_remedy(command, tmp_path, monkeypatch):
    comments = sample.write_json(tmp_path / "film.json", sample.chatter(60))
    comments.with_suffix(".mp4").touch()
    api.index(comments)
    comments.with_suffix(".mp4").unlink()
    with monkeypatch.context() as later:
        later.setattr(models, "FORMAT", 99)
        models.Model.read(Reaction.shipped).write(models.own_model_path("reaction"))
    monkeypatch.setitem(extras.EXTRAS, "web", ("serving", ("no_such_package",)))
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    found = troubles(solr=f"http://127.0.0.1:{local_solr.free_port()}/solr/windows")
    remedies = {
        "library": "gaoneng index",
        "engine": "docker compose up",
        "models": "upgrade gaoneng",
        "FFmpeg": "take it off PATH",
        "extras": 'pip install ".[web]"',
    }
    assert found.keys() == remedies.keys()
    assert all(remedy in found[part] for part, remedy in remedies.items())
    assert command("doctor").status == 1


def test_damage_deep_in_the_library_is_found(indexed_sample, tmp_path):
    path = tmp_path / "home" / "library.sqlite"
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'chunks'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "backup" in troubles()["library"]


def test_damage_within_a_videos_comments_is_found(command, indexed_sample, tmp_path):
    with closing(sqlite3.connect(tmp_path / "home" / "library.sqlite")) as db, db:
        (chunk,) = db.execute("SELECT columns FROM chunks WHERE rowid = 1").fetchone()
        damaged = chunk[:-90] + bytes(40) + chunk[-50:]
        db.execute("UPDATE chunks SET columns = ? WHERE rowid = 1", (damaged,))
    assert "comments are damaged; restore" in troubles()["library"]
    assert "comments are damaged; restore" in command("reindex").refusal


def test_a_core_made_from_solrs_default_configset_is_named(command, tmp_path):
    assert "--solr" in command("create-collection").refusal
    default = local_solr.DISTRIBUTION / "server/solr/configsets/_default"
    with local_solr.running(configset=default) as server:
        found = troubles(solr=server.core)["engine"]
        assert "has no field comments" in found
        assert str(admin.CONFIGSET) in found
        assert "not SolrCloud" in command("create-collection", "--solr", server.core).refusal
        # It would take the windows, guess at their fields, and rank them otherwise.
        assert "configset" in command("index", sample.NOODLES, "--solr", server.core).refusal
        assert api.videos() == []
        assert requests.get(f"{server.core}/select?q=*:*").json()["response"]["numFound"] == 0
