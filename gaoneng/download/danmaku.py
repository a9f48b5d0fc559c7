"""All the comments that bilibili serves for a part, as one XML file.

The XML that yt-dlp fetches is a capped sample, which can misshape the curve. The player reads
six-minute protobuf segments instead. Each source holds comments that the other lacks.
"""

import math
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from gaoneng.comments import MAX_SECONDS, Comments, Reading
from gaoneng.comments.formats.bilibili_xml import SIGNED_OUT, SIGNED_OUT_MARK, is_capped
from gaoneng.comments.join import merge
from gaoneng.comments.read import read_file
from gaoneng.download.failures import explain
from gaoneng.download.pages import Page
from gaoneng.download.retry import pause
from gaoneng.download.session import Session
from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.progress import Progress

SEGMENT_URL = "https://api.bilibili.com/x/v2/dm/web/seg.so?type=1&oid={cid}&segment_index={index}"
SEGMENT_SECONDS = 360
SECONDS_BETWEEN_SEGMENTS = 0.5
_USUAL_SIZE = 25
_TEXT_ESCAPES = {"\r": "&#13;", "\ufffe": "", "\uffff": ""}


class Danmaku(NamedTuple):
    xml: bytes
    whole: bool
    """Whether both sources went into it."""
    caveat: str = ""


def gather_danmaku(
    page: Page, pieces: Path, session: Session, progress: Progress, task: str
) -> Danmaku:
    """`pieces` keeps what has arrived so far.

    Where a segment is missing, all are left out: a gap among them would look like a dull stretch.
    """
    sample = pieces / "sample.xml"
    sample_fault = None if sample.exists() else _get_sample(page, sample, session)
    segments, fault = _get_segments(page, pieces, session, progress, task)
    if fault and sample_fault:
        raise fault
    if fault:
        progress.note(f"{fault} Until then the comments are only bilibili's capped sample.")
        return Danmaku(sample.read_bytes(), False)
    filled = [path for path in segments if path.stat().st_size]
    if sample_fault:
        if not filled:
            raise sample_fault
        progress.note(f"{sample_fault} Until then the comments are only those of the segments.")
    sources = filled if sample_fault else [*filled, sample]
    read = [read_file(path, Reading()).comments for path in sources]
    is_thinned = not session.signed_in and bool(sample_fault or _lack_some(read, sample))
    xml = _as_xml(merge(read), page.id, is_thinned) if filled else sample.read_bytes()
    return Danmaku(xml, not sample_fault, SIGNED_OUT * is_thinned)


def _lack_some(read: list[Comments], sample: Path) -> bool:
    """Whether the sample is capped, or shows that the segments were thinned."""
    *segments, sampled = map(len, read)
    xml = sample.read_text("utf-8", "replace")
    return is_capped(xml, xml.count("<d p=")) or sum(segments) < 0.9 * sampled


def _get_sample(page: Page, target: Path, session: Session) -> GaonengError | None:
    try:
        body = session.read(page.link, page.track["url"])
    except GaonengError as error:
        return error
    if not body.rstrip().endswith(b"</i>"):
        return explain(page.link, ValueError("the XML of comments is damaged"))
    with replacing(target) as draft:
        draft.write_bytes(body)
    return None


def _get_segments(
    page: Page, pieces: Path, session: Session, progress: Progress, task: str
) -> tuple[list[Path], GaonengError | None]:
    """Every segment's file, or the reason why not. An empty one does not mean the end."""
    if not page.duration or page.duration > MAX_SECONDS:
        return [], explain(page.link, ValueError("the video's length is unknown"))
    count = math.ceil(page.duration / SEGMENT_SECONDS)
    paths = [pieces / f"{index}.pb" for index in range(1, count + 1)]
    for path in progress.track(task, paths):
        if path.exists():
            continue
        pause(SECONDS_BETWEEN_SEGMENTS)
        try:
            body = session.read(page.link, SEGMENT_URL.format(cid=page.id, index=path.stem))
            with replacing(path) as draft:
                draft.write_bytes(body)
                if body and not _is_segment(draft):
                    raise explain(page.link, ValueError(f"comment segment {path.stem} is damaged"))
        except GaonengError as error:
            return [], error
    return paths, None


def _is_segment(path: Path) -> bool:
    try:
        return read_file(path, Reading()).is_segment
    except GaonengError:
        return False


def _as_xml(comments: Comments, cid: str, is_thinned: bool) -> bytes:
    """With no `maxlimit`, which would mark the file as capped."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<i>", f"<chatid>{cid}</chatid>"]
    lines += [SIGNED_OUT_MARK] * is_thinned
    columns = (comments.times, comments.modes, comments.colours)
    seen: set[str] = set()
    for seconds, mode, colour, sender, identity, text in zip(
        *(column.tolist() for column in columns),
        comments.senders,
        comments.ids,
        comments.texts,
        strict=True,
    ):
        # The two sources can give one comment slightly different words.
        if identity and identity in seen:
            continue
        seen.add(identity)
        fields = f"{seconds:.3f},{mode},{_USUAL_SIZE},{colour},0,0,{sender},{identity or 0}"
        lines.append(f"<d p={quoteattr(fields)}>{escape(text, _TEXT_ESCAPES)}</d>")
    return "\n".join([*lines, "</i>", ""]).encode()
