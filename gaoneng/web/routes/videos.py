"""Adding, listing, analysing and removing videos."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from gaoneng.api.studio import browsing, queueing, reviewing
from gaoneng.api.studio.queueing import JobStatus
from gaoneng.web.receiving import LARGEST_BODY, check_room, described, received
from gaoneng.web.routes.common import Body, VideoId

router = APIRouter(tags=["videos"])


@dataclass(frozen=True)
class Added:
    id: int | None
    """The video's number."""
    job: int


class Link(Body):
    link: Annotated[str, Field(max_length=2000)]
    comments_only: bool = False


class Finding(Body):
    method: str | None = None
    top: Annotated[int, Field(ge=1, le=200)] | None = None
    length: Annotated[float, Field(ge=5, le=3600)] = 90


@router.get("/videos")
def list_videos(
    response: Response,
    name: Annotated[str, Query(max_length=500)] = "",
    top: Annotated[int | None, Query(ge=1)] = None,
) -> list[browsing.Listed]:
    """The `top` newest videos whose names hold `name`. X-Total-Count tells how many there are."""
    listed, total = browsing.listing(name, top)
    response.headers["X-Total-Count"] = str(total)
    return listed


@router.post(
    "/videos",
    max_body_size=LARGEST_BODY,
    openapi_extra=described("comments", "video", "subtitles"),
)
async def add_video(request: Request) -> Added:
    """Add a comments file, with or without its video and subtitles, and queue its analysis."""
    async with received(request) as files:
        job = await run_in_threadpool(queueing.add_files, files)
    return Added(job.video, job.id)


@router.get("/room", status_code=204)
def ask_room(comments: int = 0, video: int = 0, subtitles: int = 0) -> None:
    """Whether files of these sizes would be taken. A browser hears no refusal in mid-upload."""
    check_room({"comments": comments, "video": video, "subtitles": subtitles})


@router.post("/links")
def add_link(body: Link) -> Added:
    """Download and analyse a bilibili, YouTube or niconico link, or an av or BV number."""
    job = queueing.add_link(body.link, body.comments_only)
    return Added(job.video, job.id)


@router.get("/videos/{video}")
def get_video(video: VideoId) -> reviewing.Review:
    """A video's state, which ends as done or failed, and its clips, best first."""
    return reviewing.review(video)


@router.post(
    "/videos/{video}/files",
    max_body_size=LARGEST_BODY,
    openapi_extra=described("video", "subtitles"),
)
async def add_files(video: VideoId, request: Request) -> Added:
    """Give a video its picture or its subtitles, in place of any that it has."""
    async with received(request) as files:
        job = await run_in_threadpool(queueing.add_files, files, video)
    return Added(job.video, job.id)


@router.post("/videos/{video}/analysis")
def analyse(video: VideoId, body: Finding | None = None) -> JobStatus:
    """Propose clips afresh. Those kept, rejected, edited or added stay as they are."""
    return queueing.analyse(video, **vars(body or Finding()))


@router.delete("/videos/{video}", status_code=204)
def remove_video(video: VideoId) -> None:
    """Remove a video with its decisions, and delete the copies that were uploaded for it."""
    queueing.remove_video(video)
