"""The user's style, and a job's files as one download."""

from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from gaoneng.api import styling
from gaoneng.jobs import archives
from gaoneng.timeline.clip import Clip
from gaoneng.web.routes.common import Body, Id, Seconds, Title, VideoId
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["posting"])

Tables = dict[str, dict[str, Any]]


class PreviewRequest(Body):
    start: Seconds
    end: Seconds
    title: Title = ""
    shape: styling.PreviewShape = "wide"
    style: Tables


@router.get("/style")
def get_style() -> Tables:
    """The settings of the user's style.toml, by table."""
    return styling.own_style()


@router.patch("/style")
def change_style(body: Tables) -> Tables:
    """Save some settings. The command line uses them too."""
    return styling.save_style(body)


@router.post("/videos/{video}/preview", response_class=Response)
def preview(video: VideoId, body: PreviewRequest) -> Response:
    """One frame of a clip in a style, as a JPEG. Nothing is saved."""
    clip = Clip(body.start, body.end, title=body.title)
    return Response(styling.preview(video, clip, body.shape, body.style), media_type="image/jpeg")


@router.get("/archives/{job}", response_class=Response)
def get_archive(job: Id) -> Response:
    """All the files that a job cut, as a ZIP named for their video."""
    name, chunks = archives.archive(job)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return StreamingResponse(chunks, headers=headers, media_type="application/zip")
