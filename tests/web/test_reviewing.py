"""Decisions over HTTP: saving them, exporting them, and learning from them."""

import io
import json
import zipfile

import pytest

from gaoneng.export.editors import FORMATS
from gaoneng.methods.models import Model, own_model_path
from gaoneng.timeline.labels import read_labels
from tests.speech.test_sync import write_stream
from tests.web.audiences import audience, saved


def spans(clips):
    return [(clip["start"], clip["end"]) for clip in clips]


def labels_in(content, folder):
    return read_labels(saved(("labels.txt", content), folder)).spans


def test_analysing_again_erases_no_edit_and_revives_no_rejection(server):
    video = server.add(audience("again"))
    path, (first, second, *_, last) = f"videos/{video['id']}", server.clips(video)
    edits = [
        server.change(video, first, verdict="rejected"),
        server.change(video, second, start=100, end=110, title="moved away"),
        server.post(f"{path}/clips", start=200, end=205),
    ]
    server.finish(server.post(f"{path}/analysis", method="count", length=30))
    clips = server.clips(video)
    assert all(edit in clips for edit in edits)
    fresh = [clip for clip in clips if clip not in edits]
    assert fresh and last not in fresh
    for clip in fresh:
        assert all(c["end"] <= clip["start"] or clip["end"] <= c["start"] for c in (first, second))
    assert server.get(path)["methods"] == ["count"]


def test_a_new_clip_is_named_from_its_comments(server):
    path = f"videos/{server.add(audience('naming'))['id']}/clips"
    assert server.post(path, start=148, end=165)["title"] == "我養你啊"
    assert server.post(path, start=148, end=165, title=" mine\n")["title"] == "mine"
    assert server.post(path, start=5000, end=5010)["quotes"] == []


@pytest.mark.parametrize(
    "change",
    [{"start": -1}, {"end": 0}, {"start": 299.99}, {"verdict": "liked"}, {"stat": 1}],
    ids=str,
)
def test_a_wrong_change_is_refused_whole(server, change):
    video = server.add(audience("wrong-change"))
    clip = server.clips(video)[0]
    path = f"videos/{video['id']}/clips/{clip['id']}"
    assert server.ask("PATCH", path, json={"title": "new", **change}).status_code in (400, 422)
    assert server.clips(video)[0] == clip


def test_every_editor_format_holds_the_kept_clips(server, film, tmp_path):
    video = server.add(audience('导出 "a;b"'), video=film)
    path, clips = f"videos/{video['id']}/export", server.clips(video)
    server.change(video, clips[0], verdict="rejected")
    assert labels_in(server.ask("GET", f"{path}/labels").content, tmp_path) == spans(clips[1:])
    kept = server.change(video, clips[1], verdict="kept", title="the one")
    assert labels_in(server.ask("GET", f"{path}/labels").content, tmp_path) == spans([kept])
    for name in set(FORMATS) - {"labels"}:
        answer = server.ask("GET", f"{path}/{name}")
        assert "the one" in answer.text
        assert "%E5%AF%BC%E5%87%BA%20_a%3Bb_" in answer.headers["Content-Disposition"]
    assert server.ask("GET", f"{path}/docx").status_code == 400


def test_comments_come_by_time_and_a_flood_is_thinned(server):
    flood = [(400 + at / 1000, str(at)) for at in range(6000)]
    path = f"videos/{server.add(audience('flood', more=flood))['id']}/comments"
    assert set(server.get(f"{path}?start=401&end=401.02")["times"]) == {401, 401.01}
    thinned = server.get(f"{path}?start=400&end=410")["times"]
    assert (len(thinned), thinned[0], thinned[-1]) == (3000, 400, 406)
    assert server.get(f"{path}?start=20&end=10")["texts"] == []


@pytest.mark.parametrize(
    ("query", "marks"),
    [("养你", ["養你"]), ("gg", ["ＧＧ"]), ("(win+", ["win"])],
    ids=["either script", "whole words", "not a pattern"],
)
def test_a_search_marks_what_matched_as_it_was_typed(server, query, marks):
    more = [(20, "…ＧＧ eggs"), (280, "c (win+ b")]
    video = server.add(audience("marks", more=more))
    hits = server.ask("GET", "search", params={"q": query, "video": video["id"]}).json()
    assert [words["text"] for words in hits[0]["quotes"][0] if words["matches"]] == marks


def review_three(server):
    videos = [server.add(audience(f"taste-{number}")) for number in range(3)]
    for video in videos:
        first, *_, last = server.clips(video)
        server.change(video, first, verdict="kept")
        server.change(video, last, verdict="rejected")
    return videos


def test_decisions_are_labels_for_every_command(own_server, tmp_path):
    server = own_server
    first, *_, last = server.clips(review_three(server)[0])
    archive = zipfile.ZipFile(io.BytesIO(server.ask("GET", "labels.zip").content))
    assert labels_in(archive.read("label/taste-0.txt"), tmp_path) == spans([first])
    assert labels_in(archive.read("rejected/taste-0.txt"), tmp_path) == spans([last])

    assert server.command("export-windows", "-o", tmp_path).returncode == 0
    pos, neg, unknown = ((tmp_path / f"{n}.txt").read_text() for n in ("POS", "NEG", "unknown"))
    assert "屋顶" in pos and "屋顶" not in neg
    assert "面条" in neg and "面条" not in pos
    assert "养" in unknown and "养" not in pos + neg
    compared = json.loads(server.command("compare", "--method", "tfidf", "--json").stdout)
    assert compared["ap"] > 0.5


def test_training_never_takes_a_worse_model_unasked(own_server):
    server = own_server
    lone = server.add(audience("lone"))
    server.change(lone, lone["clips"][0], verdict="kept")
    refused = server.settled(f"jobs/{server.ask('POST', 'training').json()['id']}")
    assert "both kept and rejected" in refused["result"]["kept_because"]
    server.call("DELETE", f"videos/{lone['id']}")

    videos = review_three(server)
    forced = server.finish(server.post("training", force=True))["result"]
    assert forced["saved"] and server.get("lessons")["own_model"]
    path = f"videos/{videos[0]['id']}"
    assert server.get(path)["model"] == "shipped"
    server.finish(server.post(f"{path}/analysis", before=2, after=3))
    assert server.get(path)["model"] == "trained"

    # The model in use is given a perfect record, and one video a taste that the others belie.
    server.change(videos[0], server.clips(videos[0])[0], start=90, end=110)
    model = Model.read(path := own_model_path("reaction"))
    for curve in model.left_out.values():
        curve[:] = [second < 200 for second in range(len(curve))]
    model.write(path)
    held = path.read_bytes()
    result = server.finish(server.post("training"))["result"]
    assert (result["saved"], result["before"]) == (False, 1)
    assert result["after"] < 1
    assert path.read_bytes() == held


def test_speech_is_served_corrected_and_synced(server, tmp_path):
    path = write_stream(tmp_path, lambda time: time + 60)
    video = server.add(path, subtitles=path.with_suffix(".srt"))
    address = f"videos/{video['id']}"
    server.call("PATCH", f"{address}/speech", start=11, text="改过了")
    assert server.get(f"{address}/speech?start=10&end=12") == [
        {"start": 11, "end": 14, "text": "改过了"}
    ]
    (piece,) = server.finish(server.post(f"{address}/sync"))["result"]["pieces"]
    assert abs(piece["offset"] + 60) <= 2
    assert not server.get(address)["stale"]
