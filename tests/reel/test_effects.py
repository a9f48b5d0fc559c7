"""Titles, burnt-in comments and vertical reels; and that shape and colour survive a cut."""

import av
import numpy as np
import pytest
from matplotlib import font_manager

from gaoneng.errors import GaonengError
from tests.reel.videos import (
    X264,
    assert_decodes,
    beeps_in,
    chapters_of,
    expected_numbers,
    ffmpeg,
    frames_of,
    make_video,
    number_in,
    numbers_of,
    sound_of,
    write_comments,
)

TITLE_FRAMES = 62
ORANGE = (200, 110, 40)


def plain_video(path, colour="black", filters="null", options=""):
    source = f"color={colour}:s=640x360:r=25:d=5,format=rgb24"
    ffmpeg("-f lavfi -i", source, "-vf", filters, X264, "-pix_fmt yuv420p", options, path)
    return path


def as_shown(path, size):
    """Every frame in RGB, turned and converted by FFmpeg as the file's tags say."""
    raw = ffmpeg("-i", path, f"-s {size[0]}x{size[1]} -f rawvideo -pix_fmt rgb24 -").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 3).astype(int)


def only_the_bundled_fonts(monkeypatch):
    manager = font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [f for f in manager.ttflist if "DejaVu" in f.name])
    monkeypatch.setattr(font_manager, "findSystemFonts", list)


def test_title_opens_a_reel_that_is_still_copied(video, cut):
    spans = [(1.2, 3.6), (7.4, 9.6)]
    reel = cut(video, spans, title="我养你啊 '%{x}' \\N {\\b1}")
    assert_decodes(reel.path)
    assert reel.copied > 80
    assert numbers_of(reel.path)[TITLE_FRAMES:] == expected_numbers(spans)
    assert chapters_of(reel.path) == [(0, "00:00:01"), (4.88, "00:00:07")]
    assert beeps_in(sound_of(reel.path)) == pytest.approx([3.28, 4.28, 5.48, 6.48], abs=0.02)


def test_title_has_real_glyphs(tmp_path, cut):
    """Missing glyphs would all be the same box: but 一 is one flat stroke, and 鬱 is dense."""
    source = plain_video(tmp_path / "a.mp4")
    flat, dense = (
        frames_of(cut(source, [(0, 1)], f"{text}.mp4", title=text).path)[0][1] > 128
        for text in "一鬱"
    )
    assert flat.any(axis=0).sum() > 5 * flat.any(axis=1).sum() > 0
    assert dense.sum() > 3 * flat.sum()


@pytest.mark.parametrize("title", ["很长的标题" * 40, "w" * 200, "two\nlines", "行\n" * 20])
def test_any_title_fits(tmp_path, cut, title):
    reel = cut(plain_video(tmp_path / "a.mp4"), [(0, 1)], title=title)
    lit = frames_of(reel.path)[0][1] > 100
    assert 0 < lit[15:-15, 30:-30].sum() == lit.sum()


def test_no_font_for_the_text_is_said_plainly(video, tmp_path, cut, monkeypatch):
    only_the_bundled_fonts(monkeypatch)
    with pytest.raises(GaonengError, match=r"--title: no installed font.*啊.*Noto Sans CJK"):
        cut(video, [(0, 1)], title="OK 啊")
    comments = write_comments(tmp_path / "a.xml", [(0.5, "前方高能")])
    with pytest.raises(GaonengError, match=r"--danmaku: no installed font.*Noto Sans CJK"):
        cut(video, [(0, 1)], comments=comments, danmaku=True)
    assert list(tmp_path.iterdir()) == [comments]


def test_comments_fly_at_their_time_in_their_colour(tmp_path, cut):
    said = [(1, "前方高能", 0xFF0000), (3, "{\\fs900}\\N😀", 0x00FF00), (4.5, "after", 0x0000FF)]
    comments = write_comments(tmp_path / "a.xml", said)
    reel = cut(plain_video(tmp_path / "a.mp4"), [(2, 4.4)], comments=comments, danmaku=True)
    assert_decodes(reel.path)
    shown = as_shown(reel.path, (640, 360))
    red, green, blue = (2 * shown[..., n] - shown.sum(axis=3) > 60 for n in range(3))
    edges = [np.flatnonzero(frame.any(axis=0))[0] for frame in red]
    # Sent a second before the clip, and about 60 pixels wide, it crosses in eight seconds.
    assert edges == pytest.approx(640 - 700 * (1 + np.arange(60) / 25) / 8, abs=6)
    assert not green[:25].any()
    assert 0 < green[-1].any(axis=1).sum() < 24
    assert not blue.any()


def test_comments_keep_flying_over_a_still_frame(tmp_path, cut):
    source = plain_video(tmp_path / "a.mp4", filters="select='not(mod(n,100))'")
    comments = write_comments(tmp_path / "a.xml", [(0, "hello")])
    frames = frames_of(cut(source, [(1, 3)], comments=comments, danmaku=True).path)
    assert len({(gray > 128).any(axis=0).argmax() for _, gray in frames}) == len(frames) >= 50


def test_vertical_keeps_the_whole_picture(video, cut):
    reel = cut(video, [(1.4, 3)], vertical=True)
    assert_decodes(reel.path)
    frames = [gray for _, gray in frames_of(reel.path)]
    assert frames[0].shape == (192, 108)
    assert [number_in(gray[66:126]) for gray in frames] == expected_numbers([(1.4, 3)])
    assert frames[0][150:].mean() > 30  # a backdrop, not a black bar


@pytest.mark.parametrize("options", [{}, {"reencode": True}, {"title": "-"}], ids=str)
@pytest.mark.parametrize("turn", ["90", "180", "270", "0 -display_hflip", "90 -display_hflip"])
def test_rotation_survives(tmp_path, cut, turn, options):
    upright = make_video(tmp_path / "upright.mp4", 3)
    ffmpeg(f"-display_rotation {turn} -i", upright, "-c copy", source := tmp_path / "a.mp4")
    size = (192, 108) if int(turn.split()[0]) % 180 == 0 else (108, 192)
    reel = cut(source, [(0.8, 2.8)], **options)
    shown = as_shown(reel.path, size)
    assert np.abs(shown[-50:] - as_shown(source, size)[20:70]).mean() < 3
    if "title" in options:
        dash = shown[0].min(axis=2) > 140
        assert dash.any(axis=0).sum() > dash.any(axis=1).sum() > 0


@pytest.mark.parametrize("options", [{}, {"reencode": True}, {"vertical": True}], ids=str)
@pytest.mark.parametrize("tags", ["bt709:out_range=tv", "bt470bg:out_range=pc", "bt2020nc"])
def test_colour_survives(tmp_path, cut, tags, options):
    source = plain_video(tmp_path / "a.mp4", "0xC86E28", f"scale=out_color_matrix={tags}")
    middles = as_shown(cut(source, [(0.8, 2.8)], **options).path, (64, 64))[:, 32, 32]
    assert np.abs(middles - ORANGE).max() <= 4


def test_parts_of_other_shapes_and_colours_are_fitted(tmp_path, cut):
    first = plain_video(tmp_path / "1.mp4", "0xC86E28", "scale=out_color_matrix=bt709")
    square = "scale=180:360:out_color_matrix=bt470bg:out_range=pc,setsar=2"
    parts = [first, plain_video(tmp_path / "2.mp4", "0xC86E28", square)]
    last = as_shown(cut(parts, [(1, 6)]).path, (640, 360))[-1]
    assert np.abs(last[:, 146:494] - ORANGE).max() <= 4
    assert last[:, :134].max() <= 4


@pytest.mark.parametrize(("curve", "tag"), [("smpte2084", 16), ("arib-std-b67", 18)])
def test_hdr_is_kept_when_copied_and_mapped_when_encoded(tmp_path, cut, curve, tag):
    tags = f"tin=bt709:pin=bt709:t={curve}:p=bt2020:m=bt2020nc:r=tv:npl=203"
    filters = f"scale=160:90,format=gbrpf32le,zscale={tags}"
    hdr = plain_video(tmp_path / "hdr.mp4", "0xC86E28", filters, "-pix_fmt yuv420p10le")
    sdr = plain_video(tmp_path / "sdr.mp4", "0xC86E28", "scale=160:90")
    with av.open(str(cut([hdr, sdr], [(0.8, 5.4)], title="HDR").path)) as file:
        frames = list(file.decode(video=0))
    kinds = {(frame.format.name, frame.color_trc, frame.color_primaries) for frame in frames}
    assert kinds == {("yuv420p10le", tag, 9)}
    own, raised = (frames[n].to_ndarray(format="rgb24")[45, 80].astype(int) for n in (-20, -1))
    assert np.abs(own - raised).max() <= 8
    mapped = as_shown(cut(hdr, [(0.8, 1)], "mapped.mp4", reencode=True).path, (16, 16))
    assert np.abs(mapped[:, 8, 8] - ORANGE).max() <= 12


def test_wide_pixels_stay_wide(tmp_path, cut):
    reel = cut(make_video(tmp_path / "a.mkv", 3, f"{X264} -aspect 32:9"), [(0.8, 2.8)])
    assert reel.copied
    with av.open(str(reel.path)) as file:
        assert file.streams.video[0].sample_aspect_ratio == 2
