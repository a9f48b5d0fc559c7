"""Ways in which a night, a label or a file was once lost without a word."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from datetime import timedelta

import opentimelineio as otio
import pytest

from gaoneng import api
from gaoneng.api.exporting import export
from gaoneng.comments import Reading
from gaoneng.comments.clock import parse_time
from gaoneng.timeline.clip import Clip
from tests import sample
from tests.nights.front_ends import keep, library_now
from tests.nights.recorder import EVENING, chat, shows, write_night, write_part, write_stub
from tests.reel.videos import make_video
from tests.sample import Heard, write_json


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    return write_night(folder, chat())[0].parent


@pytest.fixture
def night(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / recorded.name)


def files(folder, suffix):
    return sorted(folder.glob(f"*.{suffix}"))


def spans_in(text):
    return [tuple(map(parse_time, line.split()[:2])) for line in text.splitlines()]


def test_a_joined_folder_keeps_every_parts_picture(command, night):
    assert command("index", "--join", night).status == 0
    (video,) = api.videos()
    assert (video.comments, len(video.parts)) == (len(chat()), 3)
    assert max(clip.start for clip in api.find(video.name).clips) > 700


@pytest.mark.parametrize("lost", [None, "xml", "flv"], ids=["whole", "no chat", "no picture"])
def test_labels_found_in_the_comments_cut_the_same_frames_from_the_videos(
    command, night, tmp_path, lost
):
    write_stub(tmp_path, EVENING + timedelta(seconds=320))
    if lost:
        next(night.glob(f"*-000000-*.{lost}")).unlink()
    labels = command("find", "--join", *files(night, "xml"), "--format", "labels").out
    late = [span for span in spans_in(labels) if span[0] > 650]
    (clips := tmp_path / "clips.txt").write_text("".join(f"{a} {b}\n" for a, b in late))
    done = command(
        "cut", "--join", *files(night, "flv"), "--clips", clips, "-o", tmp_path / "a.mp4"
    )
    assert done.status == 0, done.err
    # With no picture to measure, the middle part ends with its chat.
    short = 600 - api.find(night).video.time_map.starts[-1]
    assert late[0][0] < 780 < late[0][1]
    assert shows(tmp_path / "a.mp4", [(start + short, end + short) for start, end in late])


def test_a_part_with_no_picture_costs_only_its_own_clips(command, night, tmp_path):
    next(night.glob("*-000000-*.flv")).unlink()
    done = command("cut", night, "-o", tmp_path / "reel.mp4", "--exact", "--json")
    assert "has no picture" in done.err
    starts = [clip["start"] for clip in done.rows[0]["clips"]]
    assert starts[0] < 100 < 700 < starts[-1]
    assert not any(300 < start < 600 for start in starts)


@pytest.mark.parametrize(
    ("name", "adapter"), [("edl", "cmx_3600"), ("fcpxml", "fcp_xml"), ("otio", "otio_json")]
)
def test_an_editor_is_given_each_parts_own_file_and_time(night, name, adapter):
    text = export(api.find(night).video, [Clip(290, 310), Clip(700, 720)], name)
    options = {"rate": 24} if name == "edl" else {}
    track = otio.adapters.read_from_string(text, adapter, **options).video_tracks()[0]
    used = [
        (
            clip.name if name == "edl" else clip.media_reference.name,
            *(round(time.to_seconds()) for time in (clip.source_range.start_time, clip.duration())),
        )
        for clip in track
    ]
    assert used == [
        (path.name, *times)
        for path, times in zip(files(night, "flv"), [(290, 10), (0, 10), (100, 20)], strict=True)
    ]


def test_another_stream_saved_under_a_known_name_is_another_video(
    command, indexed_sample, tmp_path
):
    path = write_json(tmp_path / "chat.json", chat(1))
    (tmp_path / "chat.txt").write_text("1:30 2:00")
    api.index(path, labels=tmp_path / "chat.txt")
    before = library_now()
    write_json(path, chat(2))
    assert command("find", path, "--method", "tfidf").status == 0
    assert library_now() == before
    assert api.index(path).added == ["chat (2)"]
    assert library_now()["chat"] == before["chat"]
    assert [video.labels for video in api.videos() if "chat" in video.name] == [1, 0]


def test_a_file_that_has_grown_is_the_same_video(tmp_path):
    api.index(path := write_json(tmp_path / "chat.json", chat()[:300]))
    keep("chat", 10, 20)
    assert api.index(write_json(path, chat())).changed == ["chat"]
    assert library_now()["chat"]["kept"] == [(10, 20)]


def test_a_moved_file_keeps_its_offset_and_its_decisions(tmp_path):
    path = write_json(tmp_path / "a" / "film.json", chat())
    api.index(path, reading=Reading(offset=-20))
    keep("film", 10, 20)
    before = library_now()
    assert api.index(path.parent.rename(tmp_path / "b")).unchanged == ["film"]
    assert library_now() == before


def test_a_reel_beside_its_recording_is_not_taken_for_it(command, tmp_path):
    write_json(tmp_path / "s.json", chat())
    make_video(tmp_path / "s.flv", 900, fps=1, sound=None)
    before = command("find", tmp_path / "s.json", "--json").rows
    assert command("cut", tmp_path / "s.flv", "-o", tmp_path / "s.mp4").status == 0
    assert command("find", tmp_path / "s.json", "--json").rows == before
    api.index(tmp_path / "s.json")
    assert api.videos()[0].media.endswith("s.flv")


@pytest.mark.parametrize("name", ["s.png", "POS.txt"])
def test_only_gaonengs_own_output_is_replaced_unasked(command, indexed_sample, tmp_path, name):
    target = tmp_path / name
    writing = (
        ["find", sample.NOODLES, "--plot", target]
        if name == "s.png"
        else ["export-windows", "-o", tmp_path]
    )
    target.write_text("the user's")
    assert "--overwrite" in command(*writing).refusal
    assert target.read_text() == "the user's"
    assert command(*writing, "--overwrite").status == command(*writing).status == 0


def test_a_plot_never_replaces_an_input(command, tmp_path):
    path = shutil.copy(sample.NOODLES, tmp_path / "chat.png")
    assert "one of the inputs" in command("find", path, "--plot", path, "--overwrite").err
    assert path.read_bytes() == sample.NOODLES.read_bytes()


def test_copies_of_a_library_do_not_erase_each_other(solr_url, tmp_path, monkeypatch):
    def episode(text):
        return write_json(tmp_path / f"{text}.json", [(1, text), (100, text)])

    api.index(episode("第一集"), solr=solr_url)
    copy = shutil.copytree(tmp_path / "home", tmp_path / "copy")
    api.index(episode("假发"), solr=solr_url)
    with monkeypatch.context() as patch:
        patch.setenv("GAONENG_HOME", str(copy))
        api.index(episode("大鹅"), solr=solr_url)
        assert not api.search("假发", solr=solr_url)
    assert api.search("假发", solr=solr_url, progress=(heard := Heard()))
    assert "up to date" not in heard
    with monkeypatch.context() as patch:
        patch.setenv("GAONENG_HOME", str(copy))
        assert api.search("大鹅", solr=solr_url)
        for video in api.videos():
            api.remove(video.name, solr=solr_url)


def test_one_more_or_one_less_is_no_pass_over_every_key(
    engine_url, indexed_sample, tmp_path, monkeypatch
):
    monkeypatch.delattr("gaoneng.indexing.index.Index.survey")
    api.index(write_json(tmp_path / "film.json", [(5, "独角兽")]))
    api.set_offset("film", 60)
    assert [(scene.video, scene.end) for scene in api.search("独角兽")] == [("film", 66)]
    api.remove("film")
    assert api.search("独角兽") == []


def test_comments_named_in_gbk_pair_with_a_video_named_in_utf8(tmp_path):
    write_json(tmp_path / os.fsdecode("直播.json".encode("gbk")), chat())
    make_video(tmp_path / "直播.mp4", 2, sound=None)
    assert api.index(tmp_path).added == ["直播"]
    assert api.videos()[0].media == str(tmp_path / "直播.mp4")


def without_roots_powers():
    """Drop CAP_DAC_OVERRIDE, so that permissions hold even if the tests run as root."""
    ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


@pytest.mark.parametrize("index", ["current", "absent"])
def test_a_read_only_library_can_be_listed_and_searched(indexed_sample, tmp_path, index):
    def run(*arguments):
        command = [sys.executable, "-m", "gaoneng", *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, text=True, preexec_fn=without_roots_powers
        )

    home = tmp_path / "home"
    if index == "absent":
        shutil.rmtree(home / "index")
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        assert len(run("list", "--json").stdout.splitlines()) == 6
        found = run("search", "我养你", "--json", "--top", "1")
        assert json.loads(found.stdout or "{}").get("video") == "sample-last-ferry", found.stderr
        assert "writable" in run("remove", "sample-last-ferry").stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)


def test_a_second_recorders_copy_is_passed_over(night, tmp_path):
    rows = [(time - 10, *rest) for time, *rest in chat() if 10 <= time < 280]
    write_part(tmp_path, EVENING + timedelta(seconds=10), rows, 270, 10)
    assert len(api.find(night, progress=(heard := Heard())).video.parts) == 3
    assert "passed over" in heard


def test_parts_that_were_kept_apart_are_joined_later_with_their_decisions(night):
    *_, last = api.index(night, join=False).added
    keep(last, 10, 20)
    api.index(night)
    assert [video["kept"] for video in library_now().values()] == [[(610, 620)]]
