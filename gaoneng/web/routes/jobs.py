"""The queue."""

from fastapi import APIRouter

from gaoneng.jobs import queue
from gaoneng.jobs.queue import JobStatus
from gaoneng.web.routes.common import Body, Id
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["jobs"])


class Retry(Body):
    replace: bool = False


@router.get("/jobs")
def list_jobs() -> queue.Activity:
    """The unfinished jobs in their order, then the last finished."""
    return queue.activity()


@router.get("/jobs/{job}")
def get_job(job: Id) -> JobStatus:
    """A job's state, progress, and result or reason for failing."""
    return queue.status(job)


@router.post("/jobs/{job}/cancel")
def cancel_job(job: Id) -> JobStatus:
    """Stop a job. It ends as failed, with `cancelled` set."""
    return queue.cancel(job)


@router.post("/jobs/{job}/retry")
def retry_job(job: Id, body: Retry | None = None) -> JobStatus:
    """Queue a failed job again. One whose `result` has the code would_replace needs `replace`."""
    return queue.retry(job, bool(body and body.replace))


@router.delete("/jobs/{job}", status_code=204)
def dismiss_job(job: Id) -> None:
    """Forget a finished job, and delete the reel that it cut."""
    queue.dismiss(job)
