"""Videos, stills, preview segments and reels, read back frame by frame."""

import io

import av
import numpy as np
import pytest
from PIL import Image

from gaoneng.media import previews
from gaoneng.media.footage import Footage
from gaoneng.timeline.time_map import TimeMap
from tests.reel.videos import X264, expected_numbers, make_video, number_in, numbers_of
from tests.web.audiences import audience, saved


def test_a_video_is_served_with_ranges_and_never_as_a_page(server, film):
    content = film.read_bytes()
    path = f"videos/{server.add(audience('ranges'), video=('page.html', content))['id']}"
    answer = server.ask("GET", f"{path}/media", headers={"Range": "bytes=100-199"})
    assert (answer.status_code, answer.content) == (206, content[100:200])
    assert answer.headers["Content-Type"] == "video/mp4"
    assert server.ask("HEAD", f"{path}/media").headers["Content-Length"] == str(len(content))
    assert (
        server.ask("GET", f"{path}/media", headers={"Range": "bytes=999999999-"}).status_code == 416
    )
    assert server.get(f"{path}/playback")["direct"]
    for at, number in ((0, 0), (123.4, 1234), (9999, 2999)):
        still = Image.open(io.BytesIO(server.ask("GET", f"{path}/still?at={at}").content))
        assert number_in(np.asarray(still.convert("L"))) == number


@pytest.mark.parametrize(
    ("name", "options", "sound"),
    [
        ("a.flv", X264, "-c:a aac"),
        ("a.ts", f"{X264} -output_ts_offset 5000", "-c:a mp2"),
        ("a.mkv", "-c:v mpeg4 -q:v 2", "-c:a ac3"),
    ],
)
def test_segments_join_with_no_frame_lost_and_the_sound_in_step(tmp_path, name, options, sound):
    path = make_video(tmp_path / name, 8, options, sound=sound)
    with Footage([path]) as footage:
        assert not previews.playback(footage).direct
        numbers, beeps = played(footage, 3, tmp_path)
        with pytest.raises(previews.Missing):
            previews.segment(footage, 3, 8)
    assert numbers == expected_numbers([(0, 8)])
    assert beeps == pytest.approx(range(8), abs=0.04)


def test_segments_run_through_parts_and_are_black_where_one_has_no_picture(tmp_path):
    first, last = (make_video(tmp_path / f"{n}.mp4", 2, first=100 * n) for n in (1, 2))
    with Footage([first, None, last], TimeMap((2, 2, 2))) as footage:
        assert not previews.playback(footage).direct
        numbers, beeps = played(footage, 2, tmp_path)
    assert numbers == [*range(100, 150), *[0] * 50, *range(200, 250)]
    assert beeps == pytest.approx([0, 1, 4, 5], abs=0.04)


def played(footage, segments, folder):
    """The frames' numbers, and when each beep starts."""
    numbers, samples = [], []
    for number in range(segments):
        segment = saved(
            ("segment.mp4", previews.segment(footage, number, footage.duration)), folder
        )
        numbers += numbers_of(segment)
        with av.open(segment) as file:
            samples += [frame.to_ndarray()[0] for frame in file.decode(audio=0)]
    loud = np.flatnonzero(np.abs(np.concatenate(samples)) > 0.5) / 48_000
    return numbers, loud[np.diff(loud, prepend=-1) > 0.5]


def reel_numbers(server, job, place, folder):
    content = server.ask("GET", f"reels/{job['id']}/{place}").content
    return numbers_of(saved(("reel.mp4", content), folder))


def test_a_reel_joins_scenes_of_several_videos_and_repeats_nothing(server, film, tmp_path):
    short = make_video(tmp_path / "short.mp4", 5, fps=10, first=3500, sound=None)
    one, other = (
        server.add(audience(path.stem + "-joined"), video=path)["id"] for path in (short, film)
    )
    clips = [{"video": one, "start": 4, "end": 30}, {"video": other, "start": 20, "end": 20.7}]
    clips.append({"video": other, "start": 20.3, "end": 21})
    job = server.finish(server.post("reels", clips=clips))
    assert reel_numbers(server, job, 0, tmp_path) == [*range(3540, 3550), *range(200, 210)]
    assert job in server.get("reels")
    server.call("DELETE", f"jobs/{job['id']}")
    assert not (server.home / "reels" / str(job["id"])).exists()


def test_clips_are_cut_a_file_each_whatever_their_titles(server, film, tmp_path):
    video = server.add(audience("split"), video=film)["id"]
    clips = [{"video": video, "start": at, "end": at + 1, "title": "../../x"} for at in (7, 3)]
    job = server.finish(server.post("reels", clips=clips, split=True))
    assert [reel_numbers(server, job, place, tmp_path)[0] for place in (0, 1)] == [70, 30]
    assert len(list((server.home / "reels" / str(job["id"])).iterdir())) == 2
    assert server.ask("GET", f"reels/{job['id']}/2").status_code == 404


def test_a_reel_of_comments_alone_is_refused_at_once(server):
    clip = {"video": server.add(audience("no-picture"))["id"], "start": 1, "end": 2}
    assert "add its video first" in server.ask("POST", "reels", json={"clips": [clip]}).text
