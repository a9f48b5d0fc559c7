"""What is said in a video, and lining its comments up with that."""

from typing import Annotated

from fastapi import APIRouter, Query

from gaoneng.api import speech_review
from gaoneng.comments import MAX_SECONDS
from gaoneng.jobs import queue
from gaoneng.jobs.queue import JobStatus
from gaoneng.timeline.spans import Span
from gaoneng.web.routes.common import Body, Seconds, Title, VideoId
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["speech"])
Time = Annotated[Seconds, Query()]


class Correction(Body):
    start: Seconds
    text: Title


class TranscriptionRequest(Body):
    all: bool = False


@router.get("/videos/{video}/speech")
def get_speech(
    video: VideoId, start: Time = 0, end: Time = MAX_SECONDS
) -> list[speech_review.SpokenLine]:
    """The subtitled or transcribed lines between two times."""
    return speech_review.lines_between(video, Span(start, end))


@router.patch("/videos/{video}/speech", status_code=204)
def correct_speech(video: VideoId, body: Correction) -> None:
    """Reword the line that starts at `start`. No text deletes it."""
    speech_review.correct_line(video, body.start, body.text)


@router.get("/videos/{video}/pauses")
def get_pauses(video: VideoId, start: Time, end: Time) -> list[Span]:
    """Where no one speaks, in up to two minutes."""
    return speech_review.pauses_between(video, Span(start, end))


@router.post("/videos/{video}/transcription")
def transcribe(video: VideoId, body: TranscriptionRequest | None = None) -> JobStatus:
    """Queue transcribing the clips that are not rejected, or `all`. It may fetch a model."""
    return queue.transcribe(video, bool(body and body.all))


@router.post("/videos/{video}/sync")
def sync(video: VideoId) -> JobStatus:
    """Queue lining the comments up with the speech, and then analysis. `result` has the pieces."""
    return queue.sync(video)
