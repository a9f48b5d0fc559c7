"""Clips laid end to end on an editor's timeline: EDL, Final Cut's two kinds of XML, and OTIO."""

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple
from urllib.parse import quote

from gaoneng.errors import GaonengError
from gaoneng.export.clip_list import ClipList
from gaoneng.export.media_facts import MediaFacts
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import Clip

NTSC = Fraction(1000, 1001)
TIMELINE_RATES = (*map(Fraction, (24, 25, 30, 48, 50, 60)), 24 * NTSC, 30 * NTSC, 60 * NTSC)
EDL_MOST_CLIPS = 999
EDL_MOST_SECONDS = 24 * 3600
_KINDS = ("video", "audio")


class _Cut(NamedTuple):
    """What a clip takes from one part."""

    rank: int
    clip: Clip
    part: int
    first: int
    """The number of its first frame, by that part's timecode."""
    frames: int


def timeline_rate(frame_rate: Fraction) -> Fraction:
    """The rate that editors offer which best keeps step with a video's: 29.97 → 30000/1001.

    A whole multiple keeps step too, so 15 → 30 and 100 → 50.
    """

    def misfit(rate: Fraction) -> tuple[float, Fraction]:
        ratio = max(rate / frame_rate, frame_rate / rate)
        return round(abs(math.log(ratio / round(ratio))), 9), ratio

    return min(TIMELINE_RATES, key=misfit)


def format_otio(edit: ClipList) -> str:
    return _write(_timeline(edit, _media_path), "otio_json") + "\n"


def format_edl(edit: ClipList) -> str:
    """CMX 3600, with non-drop-frame timecode."""
    import opentimelineio as otio

    rate = timeline_rate(edit.frame_rate)
    # The adapter would write drop-frame at NTSC rates and not say so; whole rates never drop.
    counted_at = round(rate)
    cuts = list(_cuts(edit, rate))
    reach = max([sum(cut.frames for cut in cuts), *(cut.first + cut.frames for cut in cuts)])
    if len(cuts) > EDL_MOST_CLIPS or reach >= EDL_MOST_SECONDS * counted_at:
        raise GaonengError(
            f"{edit.video}: an EDL holds at most {EDL_MOST_CLIPS} clips and 24 hours; "
            "use --format fcpxml or otio."
        )
    # Editors find the media by an event's clip name, so the title goes in a comment.
    events = [
        otio.schema.Clip(
            _media_name(edit, cut.part),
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


def format_fcp7_xml(edit: ClipList) -> str:
    """Final Cut Pro 7's `xmeml`, which Premiere Pro and DaVinci Resolve import."""
    from lxml import etree

    timeline = _timeline(edit, lambda *place: premiere_url(_media_url(*place)))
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
    cuts = list(_cuts(edit, rate))
    pictures, sounds = (root.findall(f".//sequence/media/{kind}/track/clipitem") for kind in _KINDS)
    for number, (cut, *items) in enumerate(zip(cuts, pictures, sounds, strict=True), 1):
        _describe_file(items[0].find("file"), edit.facts[cut.part], picture["rate"])
        is_stereo = edit.facts[cut.part].channels > 1
        items[1].set("premiereChannelType", "stereo" if is_stereo else "mono")
        _add(items[1], sourcetrack={"mediatype": "audio", "trackindex": 1})
        # The adapter writes no links, and without them trimming a picture leaves its sound behind.
        for item in items:
            for kind, linked in zip(_KINDS, items, strict=True):
                place = {"mediatype": kind, "trackindex": 1, "clipindex": number}
                _add(item, link={"linkclipref": linked.get("id"), **place})
    for track in root.iterfind(".//sequence/media/audio/track"):
        track.attrib.update({"currentExplodedTrackIndex": "0", "premiereTrackType": "Stereo"})
        sound = {"depth": 16, "samplerate": edit.facts[cuts[0].part if cuts else 0].sample_rate}
        _add(track.getparent(), numOutputChannels=2, format={"samplecharacteristics": sound})
        track.getparent().append(track)  # it goes after them
    return _xml_text(root)


def premiere_url(url: str) -> str:
    """As Premiere expects it: 'file:///C:/a.mp4' → 'file://localhost/C%3a/a.mp4'."""
    return re.sub("^file:///", "file://localhost/", re.sub("^(file:///[A-Za-z]):", r"\1%3a", url))


def _describe_file(file: Any, facts: MediaFacts, rate: object) -> None:
    """Premiere takes a file for silent, or for mono, unless it is told. Later uses have no body."""
    if (media := file.find("media")) is not None:
        media.clear()
        picture = {"rate": rate, "width": facts.width, "height": facts.height}
        sound = {"depth": 16, "samplerate": facts.sample_rate}
        _add(media, video={"samplecharacteristics": picture})
        _add(media, audio={"samplecharacteristics": sound, "channelcount": facts.channels})


def _add(parent: Any, **children: object) -> None:
    from lxml import etree

    for tag, content in children.items():
        child = etree.SubElement(parent, tag)
        if isinstance(content, dict):
            _add(child, **content)
        else:
            child.text = str(content)


def format_fcpx_xml(edit: ClipList) -> str:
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
        spine.append(
            E("asset-clip", times, ref=f"r{cut.part + 2}", name=cut.clip.title, tcFormat="NDF")
        )
        offset += cut.frames
    width, height = map(str, _frame_size(edit))
    resources = E.resources(
        E.format(id="r1", frameDuration=time(1), width=width, height=height),
        *(
            E.asset(
                {
                    "id": f"r{part + 2}",
                    "name": _media_name(edit, part),
                    "src": _media_url(edit, part),
                },
                format="r1",
                start=time(_origin(edit, part, rate)),
                duration=time(frames),
                hasVideo="1",
                hasAudio="1",
            )
            for part, frames in _part_frames(edit, rate).items()
        ),
    )
    sequence = E.sequence(spine, format="r1", duration=time(offset), tcStart="0s", tcFormat="NDF")
    event = E.event(E.project(sequence, name=edit.video), name=edit.video)
    return _xml_text(E.fcpxml(resources, E.library(event), version="1.8"))


def _is_usable(edit: ClipList, part: int) -> bool:
    """A part that has no picture is left out, unless no video file is known at all."""
    return bool(edit.media[part]) or not any(edit.media)


def _cuts(edit: ClipList, rate: Fraction) -> Iterator[_Cut]:
    for rank, clip in edit.in_time_order():
        pieces = edit.time_map.pieces(clip.span)
        for part, span in pieces:
            first, end = (round(Fraction(seconds) * rate) for seconds in span)
            if _is_usable(edit, part) and (end > first or len(pieces) == 1):
                yield _Cut(rank, clip, part, _origin(edit, part, rate) + first, max(1, end - first))


def _part_frames(edit: ClipList, rate: Fraction) -> dict[int, int]:
    """Each part's length, or as much of it as the clips prove."""
    frames = {
        part: round(Fraction(length) * rate) if math.isfinite(length) else 0
        for part, length in enumerate(edit.time_map.lengths)
        if _is_usable(edit, part)
    }
    for cut in _cuts(edit, rate):
        frames[cut.part] = max(
            frames[cut.part], cut.first + cut.frames - _origin(edit, cut.part, rate)
        )
    return frames


def _timeline(edit: ClipList, address: Callable[[ClipList, int], str]) -> Any:
    import opentimelineio as otio

    rate = timeline_rate(edit.frame_rate)
    frames = _part_frames(edit, rate)
    timeline = otio.schema.Timeline(edit.video, global_start_time=_range(0, 0, rate).start_time)
    for kind in ("Video", "Audio"):
        track = otio.schema.Track(f"{kind} 1", kind=kind)
        for cut in _cuts(edit, rate):
            whole = _range(_origin(edit, cut.part, rate), frames[cut.part], rate)
            media = otio.schema.ExternalReference(address(edit, cut.part), whole)
            media.name = _media_name(edit, cut.part)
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


def _frame_size(edit: ClipList) -> tuple[int, int]:
    """Width and height, without which an editor chooses its own for the sequence."""
    facts = edit.facts[next((part for part, path in enumerate(edit.media) if path), 0)]
    return facts.width, facts.height


def _origin(edit: ClipList, part: int, rate: Fraction) -> int:
    """The number of a part's first frame, by its own timecode."""
    return round(edit.facts[part].start * rate)


def _media_name(edit: ClipList, part: int) -> str:
    """With no file known, a likely name, so that the editor asks the user to locate it."""
    media = edit.media[part]
    return one_line(media.name) if media else f"{edit.video}.mp4"


def _media_url(edit: ClipList, part: int) -> str:
    media = edit.media[part]
    return media.resolve().as_uri() if media else quote(_media_name(edit, part), safe="")


def _media_path(edit: ClipList, part: int) -> str:
    """A plain path if that can be, as some importers do not decode a URL's escapes."""
    media = edit.media[part]
    path = str(media.resolve()) if media else _media_name(edit, part)
    return path if path == one_line(path) else _media_url(edit, part)


def _write(timeline: Any, adapter: str, **options: object) -> str:
    from opentimelineio import adapters

    return str(adapters.write_to_string(timeline, adapter, **options))


def _xml_text(root: Any) -> str:
    from lxml import etree

    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{body}'
