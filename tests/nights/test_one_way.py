"""Each scenario runs through every front end, and must leave the same library."""

import shutil
from datetime import timedelta

import pytest

from gaoneng import api
from gaoneng.comments import read_comments
from gaoneng.reel.cutter import NEARLY_TOUCHING
from gaoneng.timeline.spans import Span, merge_spans
from gaoneng.timeline.video import Video
from tests.nights.front_ends import CommandLine, Http, Python, keep, library_now
from tests.nights.recorder import EVENING, LINES, SECONDS, chat, shows, write_night, write_stub
from tests.sample import rows_of, video_of
from tests.shared import DATA, needs_shared
from tests.web.serving import Server

FIRST, SECOND = "小夜 2024-03-01 夜话", "小夜 2024-03-02 夜话"
NEXT_EVENING = EVENING + timedelta(hours=21)


@pytest.fixture(params=["command line", "Python", "HTTP"])
def front(request, command, tmp_path):
    if request.param == "HTTP":
        with Server(tmp_path / "home") as server:
            yield Http(server)
    else:
        yield Python() if request.param == "Python" else CommandLine(command)


def two_nights(folder, rows, bounds):
    """The first passes midnight, and has a stub and a cover."""
    first = write_night(folder, rows[0], bounds[0])
    write_stub(folder, EVENING + timedelta(seconds=bounds[0][1] + 20))
    first[0].with_suffix(".cover.jpg").write_bytes(b"\xff\xd8")
    write_night(folder, rows[1], bounds[1], NEXT_EVENING, pause=40)
    return folder


def unbroken(rows, seconds):
    return Video("whole", video_of(rows).comments, duration=seconds)


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    bounds = (0, 300, 600, SECONDS), (0, 510, SECONDS)
    return two_nights(tmp_path_factory.mktemp("nights") / "rec", [chat(1), chat(2)], bounds)


def test_a_folder_gives_the_clips_of_its_unbroken_nights(front, nights):
    front.add(nights)
    held = library_now()
    assert {name: [length for _, length, _ in night["parts"]] for name, night in held.items()} == {
        FIRST: [300, 300, 300],
        SECOND: [510, 390],
    }
    for name, rows in (FIRST, chat(1)), (SECOND, chat(2)):
        whole = unbroken(rows, SECONDS)
        assert held[name]["totals"] == (whole.digest, len(rows), SECONDS)
        assert front.spans(name) == [clip.span for clip in api.find(whole).clips]
    front.add(nights)
    assert library_now() == held


def test_decisions_stay_on_their_frames_through_a_late_part_and_an_offset(front, nights, tmp_path):
    first, middle, last = (
        list(nights.glob(f"*/*-{time}-*")) for time in ("235000", "000000", "001000")
    )

    def add(files):
        room = tmp_path / files[0].stem / files[0].parent.name
        room.mkdir(parents=True)
        for path in files:
            shutil.copy(path, room)
        front.add(room)

    add(middle)
    keep(*library_now(), 100, 110)
    add(last)
    keep(*library_now(), 295, 305)
    add(first)
    line = next(text for time, text, _ in chat(1) if time > 780 and text in LINES)
    before = front.search(line)[0][1]
    front.move(FIRST, -30)
    ((name, night),) = library_now().items()
    assert (name, night["kept"]) == (FIRST, [(400, 410), (595, 605)])
    assert [offset for _, _, offset in night["parts"]] == [-30] * 3
    assert front.search(line)[0] == (FIRST, before - 30)
    assert shows(front.cut_kept(FIRST, tmp_path / "kept.mp4"), night["kept"])
    front.remove(FIRST)
    assert (library_now(), list(tmp_path.glob("home/uploads/*"))) == ({}, [])


def found_and_cut(command, folder, output):
    """What `find` and `cut` each make of a folder."""
    found = command("find", folder, "--json")
    assert "parts are one night" in found.err
    assert "is a stub" in found.err
    reels = command("cut", folder, "-o", output, "--exact", "--json").rows
    assert [reel["path"] for reel in reels] == [str(output / f"{n}.mp4") for n in (FIRST, SECOND)]
    for night, reel in zip(found.rows, reels, strict=True):
        spans = [(clip["start"], clip["end"]) for clip in night["clips"]]
        assert shows(reel["path"], merge_spans(map(Span._make, spans), NEARLY_TOUCHING))
        yield spans


def test_find_and_cut_take_a_folder_night_by_night(command, nights, tmp_path):
    for spans, seed in zip(found_and_cut(command, nights, tmp_path / "out"), (1, 2), strict=True):
        assert spans == [clip.span for clip in api.find(unbroken(chat(seed), SECONDS)).clips]
    (parts, _) = (row["parts"] for row in command("find", nights, "--json").rows)
    assert [(part["file"][-4:], part["start"], part["length"]) for part in parts] == [
        (".flv", start, 300) for start in (0, 300, 600)
    ]
    assert len(command("find", nights, "--no-join", "--json").rows) == 5


@needs_shared
def test_five_real_hours_in_parts_give_the_clips_of_the_unbroken_file(command, tmp_path):
    real = rows_of(read_comments(DATA / "formats/recorder-xml/bililiverecorder-5h.xml"))
    real = [(max(time, 0), text, sender) for time, text, sender in real]
    end = int(real[-1][0]) + 1
    bounds = (0, 3600, 9000, 14_000, end), (0, 7200, 13_900, end)
    folder = two_nights(tmp_path / "rec", [real, real], bounds)
    wanted = [clip.span for clip in api.find(unbroken(real, end)).clips]
    assert list(found_and_cut(command, folder, tmp_path / "out")) == [wanted, wanted]
    with Server(tmp_path / "home") as server:
        for front in Http(server), CommandLine(command):
            front.add(folder)
            assert {name: front.spans(name) for name in library_now()} == {
                FIRST: wanted,
                SECOND: wanted,
            }
