"""Pictures and sound: a video as it is, its previews, and reels."""

from collections.abc import Callable
from typing import Annotated, Literal

import anyio
from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import Field

from gaoneng.api.reviews import MOST_CLIPS
from gaoneng.jobs import queue
from gaoneng.jobs.queue import Excerpt, JobStatus, ReelOptions
from gaoneng.web.routes.common import MOST_ID, Body, Id, Seconds, Title, VideoId
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["media"])

# Apart, so that a page of stills never holds up the picture that is playing.
_STILLS, _SEGMENTS = anyio.CapacityLimiter(2), anyio.CapacityLimiter(2)
_KEEP_AWHILE = {"Cache-Control": "private, max-age=300"}


class VideoResponse(FileResponse):
    """Served with ranges. Its type is never taken from a user's file name."""

    media_type = "video/mp4"
    chunk_size = 1 << 20


class ReelClip(Body):
    video: Annotated[int, Field(ge=0, le=MOST_ID)]
    start: Seconds
    end: Seconds
    title: Title = ""


class ReelRequest(Body):
    clips: Annotated[list[ReelClip], Field(max_length=MOST_CLIPS)]
    split: bool = False
    title: Title = ""
    danmaku: bool = False
    vertical: bool = False
    shape: Literal["wide", "vertical", "both"] | None = None
    captions: bool | None = None
    post: bool = False
    editor: Literal["jianying", "fcpxml", "fcpx", "otio", "edl"] | None = None
    keep_order: bool = False


@router.head("/videos/{video}/media", include_in_schema=False)
@router.get("/videos/{video}/media", response_class=Response)
def get_media(video: VideoId, part: Annotated[int, Query(ge=0)] = 0) -> Response:
    """The video file itself, with ranges. `part` counts a night's files, from 0."""
    from gaoneng.api import playing

    return VideoResponse(playing.media_file(video, part), media_type=VideoResponse.media_type)


@router.get("/videos/{video}/playback")
def get_playback(video: VideoId) -> dict[str, bool | str | float]:
    """Whether a browser may play the file `direct`, and the type and length of its segments."""
    from gaoneng.api import playing

    return vars(playing.playback(video))


@router.get("/videos/{video}/segments/{number}", response_class=Response)
async def get_segment(
    video: VideoId, number: Annotated[int, Path(ge=0, le=10**6)], request: Request
) -> Response:
    """A few seconds of any video as fragmented MP4, for Media Source Extensions."""

    def make() -> Response:
        from gaoneng.api import playing

        return Response(playing.segment(video, number), media_type="video/mp4")

    return await _in_turn(_SEGMENTS, request, make)


@router.get("/videos/{video}/still", response_class=Response)
async def get_still(video: VideoId, at: Annotated[Seconds, Query()], request: Request) -> Response:
    """The picture at a time, as a small JPEG."""

    def make() -> Response:
        from gaoneng.api import playing

        return Response(playing.still(video, at), 200, _KEEP_AWHILE, "image/jpeg")

    return await _in_turn(_STILLS, request, make)


async def _in_turn(
    limiter: anyio.CapacityLimiter, request: Request, make: Callable[[], Response]
) -> Response:
    """Nothing is decoded for a page that has moved on while it waited."""
    async with limiter:
        if await request.is_disconnected():
            return Response(status_code=204)
        return await anyio.to_thread.run_sync(make)


@router.post("/reels")
def cut_reel(body: ReelRequest) -> JobStatus:
    """Queue the cutting of clips from one or more videos: one reel, or with `split` a file each."""
    excerpts = [Excerpt(clip.video, clip.start, clip.end, clip.title) for clip in body.clips]
    return queue.cut(excerpts, ReelOptions(**body.model_dump(exclude={"clips"})))


@router.get("/reels")
def list_reels() -> list[JobStatus]:
    """The jobs that have cut reels, newest first. Each one's `result` lists its files."""
    return queue.reels()


@router.head("/reels/{job}/{place}", include_in_schema=False)
@router.get("/reels/{job}/{place}", response_class=Response)
def get_reel(job: Id, place: Id) -> Response:
    """One of a job's files, counted from 0, with ranges."""
    path = queue.reel_file(job, place)
    return VideoResponse(
        path,
        media_type=VideoResponse.media_type,
        filename=path.name,
        content_disposition_type="inline",
    )
