"""Adding, listing, analysing and removing videos."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import AfterValidator, Base64Bytes, Field
from starlette.concurrency import run_in_threadpool

from gaoneng import api
from gaoneng.api import browsing, dropping, reviews
from gaoneng.comments import MAX_SECONDS
from gaoneng.jobs import queue
from gaoneng.jobs.queue import JobStatus
from gaoneng.progress import QUIET
from gaoneng.web.receiving import LARGEST_BODY, MOST_FILES, check_room, described, received
from gaoneng.web.routes.common import MOST_ID, Body, Seconds, VideoId
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["videos"])

HEAD_BYTES = 8192


@dataclass(frozen=True)
class Added:
    id: int | None
    """The video's number."""
    job: int


class LinkRequest(Body):
    link: Annotated[str, Field(max_length=2000)]
    comments_only: bool = False


class Finding(Body):
    method: str | None = None
    top: Annotated[int, Field(ge=1, le=200)] | None = None
    length: Annotated[float, Field(ge=5, le=3600)] | None = None
    before: Annotated[float, Field(ge=0, le=600)] = 0
    after: Annotated[float, Field(ge=0, le=600)] = 0


class VideoChange(Body):
    offset: Annotated[float, Field(ge=-MAX_SECONDS, le=MAX_SECONDS, allow_inf_nan=False)]


class Shift(Body):
    seconds: Annotated[float, Field(ge=-MAX_SECONDS, le=MAX_SECONDS, allow_inf_nan=False)]
    start: Seconds = 0
    part: Annotated[int, Field(ge=0)] | None = None


class OfferedFile(Body):
    name: Annotated[str, Field(min_length=1, max_length=2000), AfterValidator(dropping.tidy_name)]
    size: Annotated[int, Field(ge=0, le=MOST_ID)]
    head: Annotated[Base64Bytes, Field(max_length=2 * HEAD_BYTES)] = b""


class Drop(Body):
    files: Annotated[list[OfferedFile], Field(max_length=MOST_FILES)]
    video: Annotated[int, Field(ge=0, le=MOST_ID)] | None = None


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
    openapi_extra=described("comments", "video", "subtitles", "files"),
)
async def add_video(request: Request) -> Added:
    """Add `comments` with any `video` and `subtitles`, or a night's `files`, and queue analysis."""
    async with received(request) as files:
        job = await run_in_threadpool(queue.add_files, files)
    return Added(job.video, job.id)


@router.post("/drops", max_body_size=2 * MOST_FILES * HEAD_BYTES)
def plan_drop(body: Drop) -> dropping.DropPlan:
    """Which files to send together, by their names, sizes and first 8 KiB in Base64."""
    return dropping.plan([dropping.Offered(**vars(file)) for file in body.files], body.video)


@router.get("/room", status_code=204)
def ask_room(comments: int = 0, video: int = 0, subtitles: int = 0) -> None:
    """Whether files of these sizes would be taken. A browser hears no refusal in mid-upload."""
    check_room({"comments": comments, "video": video, "subtitles": subtitles})


@router.post("/links")
def add_link(body: LinkRequest) -> Added:
    """Download and analyse a bilibili, YouTube or niconico link, or an av or BV number."""
    job = queue.add_link(body.link, body.comments_only)
    return Added(job.video, job.id)


@router.get("/videos/{video}")
def get_video(video: VideoId) -> reviews.Review:
    """A video's state, which ends as done or failed, and its clips, best first."""
    return reviews.review(video)


@router.patch("/videos/{video}")
def change_video(video: VideoId, body: VideoChange) -> JobStatus:
    """Set the seconds added to its comments' times, and queue its analysis. Decisions stay put."""
    api.set_offset(video, body.offset, progress=QUIET)
    return queue.analyse(video, **vars(Finding()))


@router.post("/videos/{video}/shift")
def shift_comments(video: VideoId, body: Shift) -> JobStatus:
    """Move its comments further by `seconds`: all, those from `start` on, or one `part`'s."""
    reviews.shift_comments(video, body.seconds, body.start, body.part)
    return queue.analyse(video, **vars(Finding()))


@router.post(
    "/videos/{video}/files",
    max_body_size=LARGEST_BODY,
    openapi_extra=described("video", "subtitles", "files"),
)
async def add_files(video: VideoId, request: Request) -> Added:
    """Give a video its picture or its subtitles, in place of any that it has."""
    async with received(request) as files:
        job = await run_in_threadpool(queue.add_files, files, video)
    return Added(job.video, job.id)


@router.post("/videos/{video}/analysis")
def analyse(video: VideoId, body: Finding | None = None) -> JobStatus:
    """Propose clips afresh. Those kept, rejected, edited or added stay as they are."""
    return queue.analyse(video, **vars(body or Finding()))


@router.delete("/videos/{video}", status_code=204)
def remove_video(video: VideoId) -> None:
    """Remove a video with its decisions, and delete the copies that were uploaded for it."""
    api.remove(video, progress=QUIET)
