"""Clips laid end to end on an editor's timeline: EDL, Final Cut's two kinds of XML, and OTIO."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import quote

from gaoneng.errors import GaonengError
from gaoneng.export.edit import Edit
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import Clip

NTSC = Fraction(1000, 1001)
TIMELINE_RATES = (*map(Fraction, (24, 25, 30, 48, 50, 60)), 24 * NTSC, 30 * NTSC, 60 * NTSC)
DEFAULT_FRAME_SIZE = (1920, 1080)
EDL_MOST_CLIPS = 999
EDL_MOST_SECONDS = 24 * 3600


class _Cut(NamedTuple):
    rank: int
    clip: Clip
    first: int
    """The number of its first frame in the video."""
    frames: int


def timeline_rate(frame_rate: Fraction) -> Fraction:
    """The rate that editors offer which best keeps step with a video's: 29.97 → 30000/1001.

    A whole multiple keeps step too, so 15 → 30 and 100 → 50.
    """

    def misfit(rate: Fraction) -> tuple[float, Fraction]:
        ratio = max(rate / frame_rate, frame_rate / rate)
        return round(abs(math.log(ratio / round(ratio))), 9), ratio

    return min(TIMELINE_RATES, key=misfit)


def format_otio(edit: Edit) -> str:
    # A plain path: some importers do not decode a URL's escapes.
    path = str(edit.media.resolve()) if edit.media else _media_name(edit)
    timeline = _timeline(edit, path if path == one_line(path) else _media_url(edit))
    return _write(timeline, "otio_json") + "\n"


def format_edl(edit: Edit) -> str:
    """CMX 3600, with non-drop-frame timecode from zero, as a file with none of its own has."""
    import opentimelineio as otio

    rate = timeline_rate(edit.frame_rate)
    # The adapter would write drop-frame at NTSC rates and not say so; whole rates never drop.
    counted_at = round(rate)
    cuts = list(_cuts(edit, rate))
    reach = max(_video_frames(replace(edit, duration=0), rate), sum(cut.frames for cut in cuts))
    if len(cuts) > EDL_MOST_CLIPS or reach >= EDL_MOST_SECONDS * counted_at:
        raise GaonengError(
            f"{edit.video}: an EDL holds at most {EDL_MOST_CLIPS} clips and 24 hours; "
            "use --format fcpxml or otio."
        )
    # Editors find the media by an event's clip name, so the title goes in a comment.
    events = [
        otio.schema.Clip(
            _media_name(edit),
            source_range=_range(cut.first, cut.frames, counted_at),
            metadata={"cmx_3600": {"reel": "AX", "comments": [f"COMMENT: {cut.clip.title}"]}},
        )
        for cut in cuts
    ]
    timeline = otio.schema.Timeline(tracks=[otio.schema.Track(children=events)])
    body = _write(timeline, "cmx_3600", rate=counted_at) if events else ""
    # The adapter writes only the picture's channel, which would import without sound.
    body = re.sub(r"(?m)^(\d{3}  AX +)V   ", r"\1AA/V", body)
    return f"TITLE: {edit.video}\nFCM: NON-DROP FRAME\n\n{body}"


def format_fcp7_xml(edit: Edit) -> str:
    """Final Cut Pro 7's `xmeml`, which Premiere Pro and DaVinci Resolve import."""
    from lxml import etree

    timeline = _timeline(edit, _media_url(edit))
    rate = timeline_rate(edit.frame_rate)
    width, height = _frame_size(edit)
    picture = {
        "rate": {"timebase": round(rate), "ntsc": "FALSE" if rate.denominator == 1 else "TRUE"},
        "width": width,
        "height": height,
        "pixelaspectratio": "square",
        "fielddominance": "none",
    }
    timeline.metadata["fcp_xml"] = {
        "media": {"video": {"format": {"samplecharacteristics": picture}}}
    }
    root = etree.fromstring(
        _write(timeline, "fcp_xml").encode(), etree.XMLParser(remove_blank_text=True)
    )
    for repeated in root.xpath("//clipitem/rate[2]"):
        repeated.getparent().remove(repeated)
    # The adapter writes no links, and without them trimming a picture leaves its sound behind.
    tracks = root.iterfind(".//sequence/media/*/track")
    for pair in zip(*(track.findall("clipitem") for track in tracks), strict=True):
        for item in pair:
            for linked in pair:
                link = etree.SubElement(item, "link")
                etree.SubElement(link, "linkclipref").text = linked.get("id")
    return _xml_text(root)


def format_fcpx_xml(edit: Edit) -> str:
    """FCPXML 1.8, the only kind that today's Final Cut Pro imports.

    Written here because OpenTimelineIO's adapter loses NTSC rates and fails on an apostrophe.
    """
    from lxml.builder import E

    rate = timeline_rate(edit.frame_rate)

    def time(frames: int) -> str:
        return f"{frames * rate.denominator}/{rate.numerator}s"

    spine, offset = E.spine(), 0
    for cut in _cuts(edit, rate):
        times = {"offset": time(offset), "start": time(cut.first), "duration": time(cut.frames)}
        spine.append(E("asset-clip", times, ref="r2", name=cut.clip.title, tcFormat="NDF"))
        offset += cut.frames
    width, height = map(str, _frame_size(edit))
    resources = E.resources(
        E.format(id="r1", frameDuration=time(1), width=width, height=height),
        E.asset(
            {"id": "r2", "name": _media_name(edit), "src": _media_url(edit), "format": "r1"},
            start="0s",
            duration=time(_video_frames(edit, rate)),
            hasVideo="1",
            hasAudio="1",
        ),
    )
    sequence = E.sequence(spine, format="r1", duration=time(offset), tcStart="0s", tcFormat="NDF")
    event = E.event(E.project(sequence, name=edit.video), name=edit.video)
    return _xml_text(E.fcpxml(resources, E.library(event), version="1.8"))


def _cuts(edit: Edit, rate: Fraction) -> Iterator[_Cut]:
    for rank, clip in edit.in_time_order():
        first, end = (round(Fraction(seconds) * rate) for seconds in clip.span)
        yield _Cut(rank, clip, first, max(1, end - first))


def _video_frames(edit: Edit, rate: Fraction) -> int:
    """The video's length, or as much of it as the clips prove."""
    ends = (cut.first + cut.frames for cut in _cuts(edit, rate))
    return max([round(Fraction(edit.duration or 0) * rate), *ends])


def _timeline(edit: Edit, address: str) -> Any:
    import opentimelineio as otio

    rate = timeline_rate(edit.frame_rate)
    whole_video = _range(0, _video_frames(edit, rate), rate)
    timeline = otio.schema.Timeline(edit.video, global_start_time=whole_video.start_time)
    for kind in ("Video", "Audio"):
        track = otio.schema.Track(f"{kind} 1", kind=kind)
        for cut in _cuts(edit, rate):
            media = otio.schema.ExternalReference(address, whole_video)
            media.name = _media_name(edit)
            why = {
                # The FCP adapter writes equal clips only once; rank and track keep them apart.
                "rank": cut.rank,
                "track": kind,
                "score": float(cut.clip.score),
                "keywords": [one_line(keyword) for keyword in cut.clip.keywords],
                "quotes": [one_line(comment) for comment in cut.clip.quotes],
            }
            used = _range(cut.first, cut.frames, rate)
            track.append(otio.schema.Clip(cut.clip.title, media, used, {"gaoneng": why}))
        timeline.tracks.append(track)
    return timeline


def _range(first: int, frames: int, rate: Fraction | int) -> Any:
    from opentimelineio.opentime import RationalTime, TimeRange

    return TimeRange(RationalTime(first, float(rate)), RationalTime(frames, float(rate)))


def _frame_size(edit: Edit) -> tuple[int, int]:
    """Width and height, without which an editor chooses its own for the sequence."""
    if edit.media:
        import av

        with (
            suppress(av.FFmpegError, IndexError, UnicodeError),
            av.open(edit.media) as container,
        ):
            picture = container.streams.video[0].cctx
            if picture and picture.width:
                return picture.width, picture.height
    return DEFAULT_FRAME_SIZE


def _media_name(edit: Edit) -> str:
    """With no file known, a likely name, so that the editor asks the user to locate it."""
    return one_line(edit.media.name) if edit.media else f"{edit.video}.mp4"


def _media_url(edit: Edit) -> str:
    return edit.media.resolve().as_uri() if edit.media else quote(_media_name(edit), safe="")


def _write(timeline: Any, adapter: str, **options: object) -> str:
    from opentimelineio import adapters

    return str(adapters.write_to_string(timeline, adapter, **options))


def _xml_text(root: Any) -> str:
    from lxml import etree

    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{body}'
