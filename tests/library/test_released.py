"""A library that commit 5920e36 wrote. `released/make.py` made it."""

import json
import shutil
from pathlib import Path

import pytest

from gaoneng import api
from gaoneng.api import reviews
from gaoneng.api.workspace import open_library
from gaoneng.jobs import queue
from gaoneng.jobs.worker import work_once
from gaoneng.methods.models import own_model_path
from tests import sample
from tests.faults.trials import killed


@pytest.fixture
def unpack(tmp_path):
    def unpack():
        shutil.rmtree(tmp_path / "home", ignore_errors=True)
        shutil.unpack_archive(Path(__file__).parent / "released" / "format-1.zip", tmp_path)
        return json.loads((tmp_path / "shown.json").read_text())

    return unpack


def check_whole(shown):
    listed = [(video.name, video.comments, video.labels) for video in api.videos()]
    assert listed == [(row["video"], row["comments"], row["labels"]) for row in shown["list"]]
    for old in shown["reviews"]:
        new = json.loads(json.dumps(reviews.review(old["id"]), default=vars))
        same = ("name", "methods", "labels", "has_media", "seconds")
        assert [new[key] for key in same] == [old[key] for key in same]
        assert [
            {key: clip[key] for key in was}
            for clip, was in zip(new["clips"], old["clips"], strict=True)
        ] == old["clips"]
    assert [job.kind for job in queue.activity().jobs if job.state == "queued"] == ["add", "cut"]


def test_it_opens_whole_and_goes_on(unpack):
    check_whole(unpack())
    while work_once():
        pass
    assert {job.state for job in queue.activity().jobs} == {"done"}
    assert queue.reel_file(queue.reels()[0].id, 0).exists()
    assert api.search("排队", video="queued")
    assert api.search("我养你")[0].video == "sample-last-ferry"


def test_its_model_is_still_the_one_in_use(unpack):
    unpack()
    own = api.find(sample.NIGHT_MARKET).curve.scores
    own_model_path("reaction").unlink()
    assert (own != api.find(sample.NIGHT_MARKET).curve.scores).any()


def test_its_offset_and_its_parts_are_told_apart_from_its_times(unpack):
    unpack()
    videos = {video.name: video for video in api.videos()}
    assert videos["sample-noodle-master"].offset == -3
    assert [part["start"] for part in videos["sample-moon-courier"].parts] == [0, 1800]
    assert api.index(sample.NOODLES).unchanged == ["sample-noodle-master"]
    with open_library() as library:
        moved = library.video(api.set_offset("sample-noodle-master", 0))
    assert moved.digest == sample.example_of(sample.NOODLES).video.digest


def test_a_kill_during_the_migration_loses_nothing(unpack):
    shown = unpack()
    for _ in killed(unpack, "list"):
        check_whole(shown)
