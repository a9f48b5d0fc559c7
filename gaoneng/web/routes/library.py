"""The library as a whole: searching it, and learning from it."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from gaoneng.api import browsing, learning
from gaoneng.api.searching import Omissions, SearchResult, hits
from gaoneng.jobs import queue
from gaoneng.jobs.queue import JobStatus
from gaoneng.web.routes.common import MOST_ID, Body, attachment
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["library"])


class TrainingRequest(Body):
    force: bool = False


class ModelChoice(Body):
    own: bool


@router.get("/search")
def search(
    response: Response,
    q: Annotated[str, Query(max_length=500)],
    top: Annotated[int, Query(ge=1, le=200)] = 30,
    video: Annotated[int | None, Query(ge=0, le=MOST_ID)] = None,
) -> list[SearchResult]:
    """The scenes where `q` was said or commented. X-Still-Indexing: some were not searched."""
    found = hits(q, top, video, omissions := Omissions())
    if omissions.heard:
        response.headers["X-Still-Indexing"] = "true"
    return found


@router.get("/rooms")
def list_rooms(top: Annotated[int, Query(ge=1, le=1000)] = 4) -> list[browsing.Room]:
    """The rooms that serve --watch has found, each with its `top` newest nights."""
    return browsing.rooms(top)


@router.get("/lessons")
def get_lessons() -> learning.TrainingData:
    """The videos that have labels or decisions, and the last training."""
    return learning.training_data()


@router.put("/model")
def use_model(body: ModelChoice) -> learning.ModelInUse:
    """Use the shipped model, which sets the user's `own` aside; or take that up again."""
    return learning.use_model(body.own)


@router.get("/labels.zip", response_class=Response)
def get_labels() -> Response:
    """Every video's highlights and rejected clips, as label files."""
    return attachment("labels.zip", learning.label_archive(), "application/zip")


@router.post("/training")
def train(body: TrainingRequest | None = None) -> JobStatus:
    """Queue training. The new model is used only if no worse on unseen videos, or with `force`."""
    return queue.train(bool(body and body.force))
