"""A video's clips, curves and comments."""

from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Response

from gaoneng.api import exporting, reviews
from gaoneng.api.reviews import ReviewClip, Verdict
from gaoneng.jobs import queue
from gaoneng.jobs.queue import METHODS, JobStatus
from gaoneng.timeline.spans import Span
from gaoneng.web.routes.common import Body, Id, Seconds, Title, VideoId, attachment
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["review"])


class NewClip(Body):
    start: Seconds
    end: Seconds
    title: Title = ""
    verdict: Verdict = "kept"


class ClipChange(Body):
    start: Seconds | None = None
    end: Seconds | None = None
    title: Title | None = None
    verdict: Verdict | None = None


@router.post("/videos/{video}/clips")
def add_clip(video: VideoId, body: NewClip) -> ReviewClip:
    """Add a clip. With no title, it is named from its comments."""
    return reviews.add_clip(video, Span(body.start, body.end), body.title, body.verdict)


@router.patch("/videos/{video}/clips/{clip}")
def change_clip(video: VideoId, clip: Id, body: ClipChange) -> ReviewClip:
    """Keep, reject, trim or rename a clip. It is saved before the answer comes."""
    return reviews.change_clip(video, clip, body.start, body.end, body.title, body.verdict)


@router.delete("/videos/{video}/clips/{clip}", status_code=204)
def remove_clip(video: VideoId, clip: Id) -> None:
    """Delete a clip, which leaves its time unknown rather than rejected."""
    reviews.remove_clip(video, clip)


@router.get("/methods")
def list_methods() -> list[str]:
    """The methods' names."""
    return [name for name in METHODS if name != "random"]  # a baseline finds no clips worth seeing


@router.get("/videos/{video}/curves/{method}", response_model=list[float])
def get_curve(video: VideoId, method: str) -> Response:
    """A score for each second."""
    scores = orjson.dumps(reviews.curve(video, method), option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(scores, media_type="application/json")


@router.post("/videos/{video}/curves/{method}")
def add_curve(video: VideoId, method: str) -> JobStatus:
    """Queue the working out of another method's curve."""
    return queue.add_curve(video, method)


@router.get("/videos/{video}/comments")
def get_comments(
    video: VideoId, start: Annotated[Seconds, Query()], end: Annotated[Seconds, Query()]
) -> reviews.CommentColumns:
    """The comments from one second up to another, evenly thinned if there are over 3,000."""
    return reviews.comments_between(video, start, end)


@router.get("/videos/{video}/recap")
def get_recap(video: VideoId) -> dict[str, Any]:
    """The story of a video that has subtitles, as `gaoneng recap --json` prints it."""
    return reviews.recap(video)


@router.get("/videos/{video}/export/{name}", response_class=Response)
def export(video: VideoId, name: str, clips: exporting.Selection | None = None) -> Response:
    """The clips in a format of `gaoneng find --format`: those kept, if any are."""
    file = exporting.editor_file(video, name, clips)
    return attachment(file.name, file.text.encode(), "text/plain")
