"""The queue."""

from fastapi import APIRouter

from gaoneng.api.studio import queueing
from gaoneng.api.studio.queueing import JobStatus
from gaoneng.web.routes.common import Id

router = APIRouter(tags=["jobs"])


@router.get("/jobs")
def list_jobs() -> queueing.Activity:
    """The unfinished jobs in their order, then the last finished."""
    return queueing.activity()


@router.get("/jobs/{job}")
def get_job(job: Id) -> JobStatus:
    """A job's state, progress, and result or reason for failing."""
    return queueing.status(job)


@router.post("/jobs/{job}/cancel")
def cancel_job(job: Id) -> JobStatus:
    """Stop a job. It ends as failed, with `cancelled` set."""
    return queueing.cancel(job)


@router.post("/jobs/{job}/retry")
def retry_job(job: Id) -> JobStatus:
    """Queue a failed job again."""
    return queueing.retry(job)


@router.delete("/jobs/{job}", status_code=204)
def dismiss_job(job: Id) -> None:
    """Forget a finished job, and delete the reel that it cut."""
    queueing.dismiss(job)
