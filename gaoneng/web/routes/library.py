"""The library as a whole: searching it, and learning from it."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from gaoneng.api.studio import learning, marking, queueing
from gaoneng.api.studio.holdings import actual_number
from gaoneng.api.studio.queueing import JobStatus
from gaoneng.web.routes.common import MOST_ID, Body, attachment

router = APIRouter(tags=["library"])


class Training(Body):
    force: bool = False


@router.get("/search")
def search(
    response: Response,
    q: Annotated[str, Query(max_length=500)],
    top: Annotated[int, Query(ge=1, le=200)] = 30,
    video: Annotated[int | None, Query(ge=0, le=MOST_ID)] = None,
) -> list[marking.Hit]:
    """The scenes where viewers said `q`, best first. X-Still-Indexing: some were not searched."""
    hits = marking.hits(q, top, video and actual_number(video), omissions := marking.Omissions())
    if omissions.heard:
        response.headers["X-Still-Indexing"] = "true"
    return hits


@router.get("/lessons")
def get_lessons() -> learning.Lessons:
    """The videos that have labels or decisions, and the last training."""
    return learning.lessons()


@router.get("/labels.zip", response_class=Response)
def get_labels() -> Response:
    """Every video's highlights and rejected clips, as label files."""
    return attachment("labels.zip", learning.label_archive(), "application/zip")


@router.post("/training")
def train(body: Training | None = None) -> JobStatus:
    """Queue training. The new model is used only if no worse on unseen videos, or with `force`."""
    return queueing.train(bool(body and body.force))
