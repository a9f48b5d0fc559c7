import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta, timezone
from itertools import count
from pathlib import Path
from random import Random

import pytest
import requests

import gaoneng
from gaoneng.api.following import LiveClip
from gaoneng.api.night_clips import NightOrder
from gaoneng.api.night_folder import NightFolder
from gaoneng.api.rooms import Rooms
from gaoneng.api.workspace import open_library
from gaoneng.jobs.clipping import Waits
from gaoneng.recordings.part_keys import PartKey
from tests.nights.recorder import EVENING, chat, shows, write_night, write_part
from tests.sample import Heard
from tests.watching.stand_ins import PART, BililiveRecorder, Biliup, Blrec
from tests.web.serving import PATIENCE, TOKEN, eventually

AT_ONCE = Waits(settling=0)
NIGHTS = ["小夜/2024-03-01", "阿七/2024-03-01", "老白/2024-03-01"]


@contextmanager
def watcher(folder, place, *options):
    command = [sys.executable, "-m", "gaoneng", "watch", folder, "-o", place / "out", *options]
    variables = os.environ | {"GAONENG_HOME": str(place / "home"), "GAONENG_TOKEN": TOKEN}
    errors = subprocess.PIPE if "--port" in options else None
    with subprocess.Popen(command, env=variables, stderr=errors, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def listed(folder):
    return json.loads((folder / "clips.json").read_bytes())["clips"]


def once(tmp_path, **options):
    options = {"output": tmp_path / "out", "waits": AT_ONCE, "progress": Heard()} | options
    return gaoneng.watch(tmp_path / "rec", once=True, **options)


def nights_that(home, condition):
    with suppress(sqlite3.Error):
        address = f"{(home / 'library.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as db:
            return db.execute(f"SELECT count(*) FROM watched WHERE {condition}").fetchone()[0]
    return 0


def test_three_recorders_give_the_same_clips_however_often_the_watcher_is_killed(tmp_path):
    kinds = [BililiveRecorder, Blrec, Biliup]
    recorders = [kind(tmp_path / "rec", seed) for seed, kind in enumerate(kinds)]
    calm, killed, random = tmp_path / "calm", tmp_path / "killed", Random(17)

    def record(until):
        for recorder in recorders:
            recorder.record(until)

    def run_until(check):
        with watcher(tmp_path / "rec", killed, "--top", "3", "--xml"):
            eventually(check)

    def is_drafting():
        return any(killed.glob("out/*/*/.drafts")) or is_done(killed)

    def is_done(place):
        return nights_that(place / "home", "done != '[]'") == 3

    record(100)
    with watcher(tmp_path / "rec", calm, "--top", "3", "--xml"):
        run_until(lambda: nights_that(killed / "home", "followed != '{}'") == 3)
        record(PART - 1)
        eventually(lambda: len([*calm.glob("out/*/*/live/0*.mp4")]) == 3)
        first = {path.stat().st_ino for path in calm.glob("out/*/*/live/0*.mp4")}
        run_until(is_drafting)
        for until in (random.randrange(450, 600), random.randrange(600, 899), 3 * PART):
            record(until)
            with watcher(tmp_path / "rec", killed, "--top", "3", "--xml"):
                time.sleep(random.uniform(1, 4))
        recorded = contents(tmp_path / "rec")
        run_until(lambda: any(killed.glob("out/*/*/0*.mp4")))
        run_until(lambda: is_done(killed))
        eventually(lambda: is_done(calm))

    assert contents(killed / "out") == contents(calm / "out")
    assert contents(tmp_path / "rec") == recorded
    assert first <= {path.stat().st_ino for path in calm.glob("out/**/*.mp4")}
    for night in (calm / "out" / name for name in NIGHTS):
        assert [clip["rank"] for clip in listed(night)] == [1, 2, 3]
        assert len([*night.glob("**/*.mp4")]) == 4  # one for each moment, and none twice
        for folder in (night, night / "live"):
            for clip in listed(folder):
                assert shows(folder / clip["files"]["video"], [(clip["start"], clip["end"])])


def test_a_kill_at_any_move_or_record_changes_no_clip(tmp_path, monkeypatch):
    write_night(tmp_path / "rec", chat(bursts=(200, 450, 700)), (0, 900))
    (recording,) = gaoneng.api.resolve(tmp_path / "rec")
    key, best = PartKey.of(recording.parts[0]), gaoneng.find(recording, top=3).clips
    moments = [LiveClip(clip, key, clip.start) for clip in (best[1], best[2])]
    room = Rooms({"top": 2, "xml": True, "name": "{rank}"}).of("", "")
    steps = count()

    def dying(act):
        def instead(*arguments):
            if next(steps) == fatal:
                raise SystemExit
            return act(*arguments)

        return instead

    monkeypatch.setattr(Path, "rename", dying(Path.rename))
    monkeypatch.setattr(NightFolder, "save", dying(NightFolder.save))
    outputs = []
    for fatal in count(-1, 2):
        steps, output = count(), tmp_path / f"out{fatal}"
        with open_library() as library:
            night = library.watched.meet(output, recording).id
        order = NightOrder(night, recording, output, room, moments, is_final=True)
        try:
            order.carry_out(Heard())
            if outputs:
                break
        except SystemExit:
            order.carry_out(Heard())
        outputs.append(contents(output))
    assert len(outputs) > 10 and len(outputs[0]) == 8
    assert all(each == outputs[0] for each in outputs)


def test_once_does_the_newest_first_and_each_night_once(command, tmp_path):
    for days in (0, 1, 2):
        write_night(tmp_path / "rec", chat(days), (0, 900), EVENING - timedelta(days))
    BililiveRecorder(tmp_path / "rec", start=EVENING + timedelta(5)).record(200)
    for path in (tmp_path / "rec").glob("*/*"):
        if "20240306" not in path.name:
            os.utime(path, (0, 0))
    told = tmp_path / "told"
    script = f"import sys; print(sys.argv[1:], input(), file=open({str(told)!r}, 'a'))"
    arguments = ["watch", tmp_path / "rec", "-o", tmp_path / "rec/clips", "--once", "--json"]
    arguments += [
        "--top",
        "2",
        "--name",
        "$(touch x){rank}",
        "--run",
        f'{sys.executable} -c "{script}"',
    ]

    rows = command(*arguments, "--since", "2024-2-29").rows
    assert [(row["date"], row["final"]) for row in rows] == [
        ("2024-03-01", True),
        ("2024-02-29", True),
    ]
    best = gaoneng.find(next((tmp_path / "rec").glob("*/*20240301*.xml")), top=2).clips
    assert [(clip["start"], clip["end"]) for clip in rows[0]["clips"]] == [c.span for c in best]
    files = [clip["files"]["video"] for clip in rows[0]["clips"]]
    assert files[0].endswith("clips/小夜/2024-03-01/$(touch x)01.mp4")
    assert told.read_text().splitlines()[0] == f"{files} {json.dumps(rows[0])}"

    shutil.rmtree(tmp_path / "rec/clips")  # as an uploader may
    assert [row["date"] for row in command(*arguments).rows] == ["2024-02-28"]
    assert command(*arguments).rows == []


def test_a_late_part_adds_its_clips_and_a_deleted_one_changes_nothing(tmp_path):
    first, *_ = paths = write_night(tmp_path / "rec", chat(bursts=(150, 450, 750)))
    late = {path: path.read_bytes() for path in (first, first.with_suffix(".flv"))}
    for path in late:
        path.unlink()
    assert len(once(tmp_path).made[0].clips) == 2
    night = tmp_path / "out/小夜/2024-03-02"
    (night / "notes.txt").write_text("mine")
    for path, data in late.items():
        path.write_bytes(data)
    (made,) = once(tmp_path).made
    assert [round(clip["start"], -2) for clip in made.clips] == [100]
    assert len([*night.glob("*.mp4")]) == 3
    for clip in listed(night):
        assert shows(night / clip["files"]["video"], [(clip["start"], clip["end"])])
    assert (night / "notes.txt").read_text() == "mine"
    for path in (*late, paths[1].with_suffix(".flv")):
        path.unlink()
    assert once(tmp_path).made == []


def test_a_bad_night_and_a_full_disk_stop_no_other_and_lose_nothing(tmp_path):
    for days in (0, 1):
        write_night(tmp_path / "rec", chat(days), (0, 900), EVENING - timedelta(days))
    bad = write_part(tmp_path / "rec", EVENING + timedelta(1), None, 300)
    bad.write_bytes(Random(0).randbytes(70_000))
    os.utime(bad, (0, 0))
    os.utime(bad.with_suffix(".flv"), (0, 0))
    (tmp_path / "out/小夜").mkdir(parents=True)
    (full := tmp_path / "out/小夜/2024-03-01").symlink_to("/dev/full")
    result = once(tmp_path)
    assert [made.date for made in result.made] == ["2024-02-29"]
    assert [failure.split()[1] for failure in result.failures] == ["2024-03-02", "2024-03-01"]
    full.unlink()
    assert [made.date for made in once(tmp_path).made] == ["2024-03-01"]


def test_each_room_has_its_own_style_and_limits(tmp_path):
    for kind in (BililiveRecorder, Blrec, Biliup):
        kind(tmp_path / "rec").record(3 * PART)
    (tmp_path / "short.toml").write_text('[text]\nname = "{streamer}{rank}"')
    rooms = '[42]\ntop = 1\nlength = "0:12"\nstyle = "short.toml"\n["老白"]\nskip = true'
    (tmp_path / "rooms.toml").write_text(rooms, "utf-8-sig")
    once(tmp_path, rooms=tmp_path / "rooms.toml", top=2)
    (own,) = listed(tmp_path / "out" / NIGHTS[0])
    assert (own["files"], own["end"] - own["start"]) == ({"video": "小夜01.mp4"}, 12)
    assert len(listed(tmp_path / "out" / NIGHTS[1])) == 2
    assert not (tmp_path / "out/老白").exists()


@pytest.mark.parametrize(
    ("options", "rooms", "cause"),
    [
        (["--since", "soon"], "", "--since takes a date"),
        (["--run", "no-such-program"], "", "names no program"),
        (["--run", "echo a | cat"], "", "no shell"),
        (["--method", "none"], "", "none"),
        ([], "[42]\ntopp = 1", "the nearest is top"),
        ([], "[42]\ntop = 'many'", "top must be a number"),
        ([], "[42]\nshape = 'round'", "[42]: There is no shape"),
        ([], "top = 1", "put top under a room"),
    ],
)
def test_a_mistake_is_told_at_the_start(command, tmp_path, options, rooms, cause):
    (tmp_path / "rooms.toml").write_text(rooms)
    arguments = ["-o", tmp_path / "out", "--rooms", tmp_path / "rooms.toml", "--once", *options]
    assert cause in command("watch", tmp_path, *arguments).refusal


def test_webhooks_with_the_token_end_a_night_early(command, tmp_path):
    start = datetime.now(timezone(timedelta(hours=8))).replace(tzinfo=None, microsecond=0)
    recorder = BililiveRecorder(tmp_path / "rec", start=start - timedelta(seconds=PART))
    recorder.record(PART - 1)
    with watcher(tmp_path / "rec", tmp_path, "--port", "0", "--no-live") as process:
        link = process.stderr.readline().split()[-1]

        def post(event, kind, address=link, **data):
            body = {"EventId": event, "EventType": kind, "EventData": {"RoomId": 42, **data}}
            with requests.Session() as http:
                http.trust_env = False
                return http.post(address, json=body, timeout=PATIENCE).status_code

        eventually(lambda: nights_that(tmp_path / "home", "1"))
        again = command("watch", tmp_path / "rec", "-o", tmp_path / "out", "--once")
        assert "another gaoneng is watching" in again.refusal
        name = recorder.video.relative_to(recorder.top).as_posix()
        assert post("0", "FileClosed", link.partition("?")[0], RelativePath=name) == 401
        assert post("1", "FileClosed", RelativePath=f"../elsewhere/{name}") == 204
        assert post("2", "FileClosed", RelativePath=7) == 204
        with open_library() as library:
            (hint,) = library.watched.hints()
        assert not hint.closes(gaoneng.api.resolve(recorder.top)[0].parts[0])
        os.utime(recorder.chat)
        for event, kind in [("4", "StreamEnded"), ("3", "FileClosed"), ("4", "StreamEnded")]:
            assert post(event, kind, RelativePath=name.replace("/", "\\")) == 204
        eventually(lambda: any(tmp_path.glob("out/小夜/*/01*.mp4")))
        process.terminate()
        assert process.wait() == 0
