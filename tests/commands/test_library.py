import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import gaoneng
from gaoneng import api
from gaoneng.comments import Comments
from gaoneng.engine import embedded
from gaoneng.library import Library
from gaoneng.recordings import reading
from tests import sample
from tests.reel.videos import make_video
from tests.sample import Heard, chatter, write_json


def saying(text, at=100, copies=8):
    return chatter(300) + [(at + n, text, f"fan{n}") for n in range(copies)]


def starts(text, **options):
    return [(scene.video, scene.start) for scene in api.search(text, **options)]


def test_index_list_search_remove(command, engine_url):
    indexed = command("index", *sample.FILES, "--labels", sample.LABELS)
    assert indexed.out == "6 added, 0 changed, 0 unchanged, 5 labelled\n"
    assert (engine_url or "embedded") in indexed.err
    listed = {row["video"]: row["labels"] for row in command("list", "--json").rows}
    assert (len(listed), listed["sample-last-ferry"], listed["sample-night-market"]) == (6, 5, 0)
    for text in ("我养你", "我養你", "养你"):
        best = command("search", text, "--json").rows[0]
        assert best["video"] == "sample-last-ferry"
        assert best["start"] < 590 < best["end"]
        assert all("你" in quote for quote in best["quotes"])
    assert command("remove", "sample-last-ferry").status == 0
    assert command("search", "我养", "--json").rows == []


def test_indexing_again_reads_no_file(engine_url, indexed_sample, monkeypatch):
    before = api.search("这段经典")
    monkeypatch.delattr(reading, "read_file")
    assert len(api.index(sample.FILES).unchanged) == 6
    assert api.search("这段经典") == before
    assert sum(entry.labels for entry in api.videos()) == 25


def test_a_changed_file_replaces_its_windows_and_keeps_its_labels(engine_url, tmp_path):
    path = write_json(tmp_path / "film.json", saying("假发"))
    (tmp_path / "film.txt").write_text("00:01:30 00:02:00\n")
    api.index(path, labels=tmp_path)
    write_json(path, saying("大鹅", at=200))
    assert api.index(path).changed == ["film"]
    assert starts("假发") == []
    assert starts("大鹅")[0] == ("film", 180)
    assert [entry.labels for entry in api.videos()] == [1]


def test_two_files_of_one_stem_are_both_kept(tmp_path):
    heard = Heard()
    first = write_json(tmp_path / "a" / "ep.json", saying("假发"))
    second = write_json(tmp_path / "b" / "ep.json", saying("大鹅"))
    (tmp_path / "ep.txt").write_text("00:01:30 00:02:00\n")
    assert api.index([first, second], labels=tmp_path, progress=heard).added == ["ep", "ep (2)"]
    assert '"ep (2)"' in heard
    assert "2 comment files have this name" in heard
    assert [starts(text)[0][0] for text in ("假发", "大鹅")] == ["ep", "ep (2)"]
    assert api.index([second, first]).unchanged == ["ep (2)", "ep"]


def test_a_path_means_its_own_video_and_no_other_of_its_stem(command, tmp_path):
    paths = [write_json(tmp_path / text / "ep.json", saying(text)) for text in ("假发", "大鹅")]
    api.index(paths)
    assert "no video from this file" in command("remove", tmp_path / "ep.json").refusal
    assert command("remove", paths[1]).out == "Removed ep (2).\n"


def test_a_file_is_read_as_before_unless_told_otherwise(command, tmp_path):
    path = write_json(tmp_path / "film.json", saying("假发"))
    command("index", path, "--offset", "1:00")
    write_json(path, saying("大鹅"))
    command("index", path)
    assert starts("大鹅")[0][1] in (135, 150)
    command("index", path, "--offset", "0")
    assert starts("大鹅")[0][1] in (75, 90)


def test_parts_are_joined_as_before(command, tmp_path):
    parts = [write_json(tmp_path / f"{text}.json", saying(text)) for text in ("假发", "大鹅")]
    command("index", *parts, "--join", "--lengths", "10:00")
    assert command("index", *parts, "--join").out == "0 added, 0 changed, 1 unchanged\n"
    assert starts("大鹅")[0][1] in (675, 690)


def test_a_file_that_lost_its_comments_changes_nothing(command, tmp_path):
    path = write_json(tmp_path / "film.json", saying("假发"))
    api.index(path)
    before = api.search("假发")
    assert "keeps those it had" in command("index", write_json(path, []), "--window", "10").refusal
    assert api.search("假发") == before


def test_labels_pair_across_scripts_and_case(tmp_path):
    write_json(tmp_path / "喜劇 EP1.json", saying("假发"))
    (tmp_path / "喜剧 ep1.txt").write_text("1:30 2:00")
    assert api.index(tmp_path, labels=tmp_path).labelled == ["喜劇 EP1"]


def test_names_that_are_not_unicode_and_links_that_loop(command, tmp_path):
    path = write_json(tmp_path / os.fsdecode(b"b\xb2\xe2.json"), saying("假发"))
    assert command("index", path).status == command("remove", path).status == 0
    (tmp_path / "loop.xml").symlink_to("loop.xml")
    assert "loop.xml" in command("index", tmp_path / "loop.xml").refusal


def test_a_video_in_a_folder_whose_name_is_not_unicode(command, tmp_path):
    path = write_json(tmp_path / os.fsdecode(b"\xb2\xe2") / "ep.json", saying("假发"))
    make_video(path.with_suffix(".mp4"), 2, sound=None)
    assert command("index", tmp_path).out == "1 added, 0 changed, 0 unchanged\n"
    (listed,) = command("list", "--json").rows
    assert (listed["media"].endswith("ep.mp4"), listed["seconds"]) == (True, 2)


def test_folders_that_are_passed_over_are_named(tmp_path, monkeypatch):
    for name in ("in/a", "in/private/b", "elsewhere/c"):
        write_json(tmp_path / f"{name}.json", saying(name))
    (tmp_path / "in" / "link").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(tmp_path / "in" / "pipe.xml")
    scandir = os.scandir

    def refusing(path):  # as permissions would, if the tests did not run as root
        if str(path).endswith("private"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert api.index(tmp_path / "in", progress=(heard := Heard())).added == ["a"]
    assert "private: skipped (Permission denied)" in heard
    assert "link: skipped" in heard


def test_many_files_of_one_stem_are_numbered_with_few_questions(tmp_path, monkeypatch):
    named, asked = Library.named, []
    monkeypatch.setattr(Library, "named", lambda *both: asked.append(both) or named(*both))
    with Library.open(tmp_path) as library, library.writing():
        names = [
            sample.store(library, Comments.of([n], ["草"]), "danmaku").name for n in range(100)
        ]
    assert names == ["danmaku", *(f"danmaku ({n})" for n in range(2, 101))]
    assert len(asked) < 100 * 15


def test_a_video_removed_during_a_run_costs_no_other_its_labels(tmp_path):
    class Removes(Heard):
        def update(self, task, done, total):
            if (task, done) == ("Indexing", 1):
                api.remove("a")

    for name in "ab":
        write_json(tmp_path / f"{name}.json", saying(name))
        (tmp_path / f"{name}.txt").write_text("1:30 2:00")
    api.index(tmp_path, labels=tmp_path, progress=Removes())
    assert [(entry.name, entry.labels) for entry in api.videos()] == [("b", 1)]


def test_finding_in_a_file_that_lost_comments_leaves_the_librarys(indexed_sample, tmp_path):
    path = write_json(tmp_path / "film.json", saying("大鹅"))
    api.index(path)
    api.find(write_json(path, saying("大鹅")[:5]), method="tfidf")
    assert {entry.name: entry.comments for entry in api.videos()}["film"] == 308


def test_a_home_that_cannot_be_made_names_the_variable(command, tmp_path):
    (tmp_path / "home").touch()
    assert "set GAONENG_HOME" in command("list").refusal


def test_a_moved_file_is_the_same_video(tmp_path):
    api.index(shutil.copy(sample.NOODLES, tmp_path))
    assert api.index(sample.NOODLES).unchanged == ["sample-noodle-master"]
    assert [entry.source for entry in api.videos()] == [str(sample.NOODLES)]


def test_two_copies_of_a_file_are_each_read_once(tmp_path, monkeypatch):
    copies = [write_json(tmp_path / name / "film.json", saying("假发")) for name in "ab"]
    api.index(copies)
    with monkeypatch.context() as patch:
        patch.delattr(reading, "read_file")
        assert api.index(copies).unchanged == ["film", "film"]
    write_json(copies[1], saying("大鹅"))
    api.index(copies)
    assert starts("假发")
    assert starts("大鹅")


def test_the_index_is_rebuilt_from_the_library_alone(engine_url, tmp_path):
    path = write_json(tmp_path / "film.json", saying("假发"))
    api.index(path)
    path.unlink()
    assert api.reindex(window=20, step=20) == 1
    assert [(s.start, s.end) for s in api.search("假发")] == [(100, 120)]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: bytes(len(data))], ids=["cut", "zeroed"]
)
def test_a_damaged_index_names_its_remedy(command, indexed_sample, tmp_path, damage):
    for segment in (tmp_path / "home" / "index").glob("*.segment"):
        segment.write_bytes(damage(segment.read_bytes()))
    embedded._searchers.clear()  # as in a new process
    assert "gaoneng reindex" in command("search", "假发").refusal
    assert command("reindex").status == 0
    assert command("search", "假发", "--json").rows


def test_bad_labels_are_named_and_skipped(command, tmp_path):
    write_json(tmp_path / "data" / "film.json", saying("假发"))
    labels = tmp_path / "label"
    labels.mkdir()
    (labels / "film.txt").write_bytes(
        b"00:00:10 00:00:40\r\n00:02:00 00:01:00\r\n00:00:30 00:00:50\r\n"
    )
    (labels / "orphan.txt").write_text("00:00:10 00:00:40\n")
    done = command("index", tmp_path / "data", "--labels", labels)
    assert done.status == 0
    assert "film.txt line 2" in done.err
    assert "orphan.txt" in done.err
    assert [entry.labels for entry in api.videos()] == [2]


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(99), b'{"name": "x"}'])
@pytest.mark.parametrize("verb", ["index", "find"])
def test_a_bad_file_is_one_line_and_changes_nothing(command, tmp_path, verb, content):
    path = write_json(tmp_path / "film.json", saying("假发"))
    api.index(path)
    before = api.videos()
    path.write_bytes(content)
    assert "film.json" in command(verb, path).refusal
    assert api.videos() == before
    assert starts("假发")


def test_a_folder_goes_on_past_a_bad_file(command, tmp_path):
    write_json(tmp_path / "in" / "deep" / "good.json", saying("假发"))
    (tmp_path / "in" / "bad.xml").write_bytes(b"")
    done = command("index", tmp_path / "in")
    assert (done.status, done.out) == (1, "1 added, 0 changed, 0 unchanged, 1 failed\n")
    assert "bad.xml" in done.err.splitlines()[-1]


def test_media_and_subtitles_of_the_same_stem_are_noted(command, tmp_path):
    write_json(tmp_path / "in" / "[x] film.json", saying("假发"))
    (tmp_path / "in" / "[x] film.mkv").touch()
    subtitles = tmp_path / "in" / "[x] film.ass"
    subtitles.write_text(
        "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,Hi\n"
    )
    assert command("index", tmp_path / "in").status == 0
    (entry,) = api.videos()
    assert (entry.media, entry.subtitles) == (str(subtitles.with_suffix(".mkv")), str(subtitles))


def test_the_ass_made_from_an_xml_is_not_a_second_video(tmp_path):
    shutil.copy(sample.NOODLES, tmp_path / "film.xml")
    line = r"Dialogue: 2,0:00:01.00,0:00:06.00,A,,0,0,0,,{\move(9,0,0,0)}Hi"
    (tmp_path / "film.ass").write_text(f"[Script Info]\n; Danmaku2ASS\n[Events]\n{line}\n")
    heard = Heard()
    assert api.index(tmp_path, progress=heard).added == ["film"]
    assert "copy of film.xml" in heard
    assert api.videos()[0].subtitles is None


def test_the_library_gives_back_every_column(tmp_path):
    times, texts, senders = zip(*chatter(2000), strict=True)
    ids = [str(2**63 + n) for n in range(2000)]
    comments = Comments.of(
        times,
        [f"{t}\n\0😂" for t in texts],
        list(senders),
        modes=5,
        colours=7,
        ids=ids,
        automatic=True,
    )
    with Library.open(tmp_path) as library:
        stored = library.video(sample.store(library, comments)).comments
    for column in ("times", "texts", "senders", "modes", "colours", "ids", "automatic"):
        assert list(getattr(stored, column)) == list(getattr(comments, column))


def test_a_newer_or_damaged_library_is_refused_untouched(command, indexed_sample, tmp_path):
    path = tmp_path / "home" / "library.sqlite"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "upgrade gaoneng" in command("list").refusal
    path.write_bytes(b"not a database" * 99)
    assert "backup" in command("list").refusal
    assert path.read_bytes() == b"not a database" * 99


def test_export_windows(command, tmp_path):
    write_json(tmp_path / "a.json", [(5, "你好啊"), (40, "這段太經典了23333"), (100, "草")])
    write_json(tmp_path / "b.json", [(1, "路过")])
    (tmp_path / "a.txt").write_text("00:00:35 00:00:50\n")
    api.index(tmp_path, labels=tmp_path)
    assert command("export-windows", "-o", tmp_path / "out").status == 0
    assert {
        path.name: path.read_text("utf-8").splitlines() for path in (tmp_path / "out").iterdir()
    } == {
        "POS.txt": ["这段 经典 哈"] * 2,
        "NEG.txt": ["你好", "草", "草"],
        "unknown.txt": ["路过"],
    }


def test_search_prefers_scenes_with_the_whole_query(tmp_path):
    rows = [*saying("大鹅", 30, copies=25), (200, "大鹅来了", "a"), (203, "奖杯没了", "b")]
    api.index(write_json(tmp_path / "film.json", rows))
    assert 170 < api.search("大鹅 奖杯")[0].start <= 200


def test_search_within_a_video_named_in_either_script(tmp_path):
    api.index([write_json(tmp_path / f"{n}.json", saying(f"假发{n}")) for n in ("喜劇", "悲劇")])
    assert {video for video, _ in starts("假发", video="喜剧")} == {"喜劇"}
    with pytest.raises(gaoneng.GaonengError, match="did you mean 喜劇"):
        api.search("假发", video="喜剧片")


def test_odd_searches(command, engine_url, indexed_sample):
    assert "blank" in command("search", " ").refusal
    assert command("search", 'text:* OR "${x}" {!func}', "--json").rows == []
    long = "".join(map(chr, range(0x6000, 0x8000))) + " 假发"
    assert command("search", long, "--json").status == 0
    laughs = command("search", "hhhhh", "--json", "--top", "3").rows
    assert len(laughs) == 3
    assert all(scene["quotes"] for scene in laughs)
