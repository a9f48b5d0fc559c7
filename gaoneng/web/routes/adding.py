"""Other ways in: uploads that resume, folders on this machine, and choices that a file needs."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from gaoneng.api import dropping, login, rereading
from gaoneng.api.dropping import Transfer
from gaoneng.api.folders import FolderListing, Folders
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.jobs import queue
from gaoneng.jobs.queue import JobStatus
from gaoneng.web.receiving import MOST_FILES, check_disk, check_file
from gaoneng.web.routes.common import MOST_ID, Body, VideoId
from gaoneng.web.routes.videos import Added, OfferedFile
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["adding"])

LARGEST_PIECE = 64 << 20
_KEY = "^[0-9a-f]{32}$"
Key = Annotated[str, Path(pattern=_KEY)]
Choice = Annotated[str | None, Field(max_length=200)]
_BYTES = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}


def _folders(request: Request) -> Folders:
    folders: Folders = request.app.state.folders
    return folders


Named = Annotated[Folders, Depends(_folders)]


class NewUpload(OfferedFile):
    modified: Annotated[float, Field(allow_inf_nan=False)] = 0


class Uploaded(Body):
    uploads: Annotated[list[Annotated[str, Field(pattern=_KEY)]], Field(max_length=MOST_FILES)]
    video: Annotated[int, Field(ge=0, le=MOST_ID)] | None = None


class FromFolder(Body):
    path: Annotated[list[str], Field(min_length=1)]
    name: str | None = None


class ReadingChoice(Body):
    encoding: Choice = None
    time_column: Choice = None
    text_column: Choice = None
    time_unit: Choice = None


@router.post("/uploads")
def begin_upload(body: NewUpload) -> Transfer:
    """Begin an upload, or go on with one of the same file. `received` is where to send from."""
    check_file(dropping.kind_of(dropping.Offered(body.name, body.size, body.head)), body.size)
    transfer = dropping.transfers().begin(body.name, body.size, b"%r" % body.modified + body.head)
    check_disk(transfer.size - transfer.received)
    return transfer


@router.patch(
    "/uploads/{upload}", max_body_size=LARGEST_PIECE, openapi_extra={"requestBody": _BYTES}
)
async def send_piece(upload: Key, at: Annotated[int, Query(ge=0)], request: Request) -> Transfer:
    """Write up to 64 MiB of an upload, from byte `at`."""
    try:
        piece = await request.body()
    except ClientDisconnect:
        raise GaonengError("The upload is damaged or broke off; send it again") from None
    check_disk(len(piece))
    return await run_in_threadpool(dropping.transfers().write, upload, at, piece)


@router.delete("/uploads/{upload}", status_code=204)
def discard_upload(upload: Key) -> None:
    """Delete an upload that no video or job has taken."""
    dropping.discard(upload)


@router.post("/uploads/videos")
def add_uploaded(body: Uploaded) -> Added:
    """Add the videos in whole uploads, or give those files to a `video`."""
    job = queue.add_transfers(body.uploads, body.video)
    return Added(job.video, job.id)


@router.get("/folders")
def list_folder(folders: Named, path: Annotated[list[str] | None, Query()] = None) -> FolderListing:
    """The folders of `gaoneng serve --folder`, or what is in one. Repeat `path` for each step."""
    return folders.listing(path or [])


@router.post("/folders")
def add_from_folder(folders: Named, body: FromFolder) -> list[Added]:
    """Add a folder's video of this `name`, or all in and below it, with no copy."""
    jobs = queue.add_in_place(folders.files(body.path, body.name))
    return [Added(job.video, job.id) for job in jobs]


@router.get("/videos/{video}/reading")
def preview_reading(
    video: VideoId, choice: Annotated[ReadingChoice, Query()]
) -> rereading.ReadingPreview:
    """Its comments file's first lines and columns, and what these choices would read."""
    return rereading.preview(video, Reading(**vars(choice)))


@router.post("/videos/{video}/reading")
def read_again(video: VideoId, body: ReadingChoice) -> JobStatus:
    """Queue reading its comments with these choices, whether or not it could be added before."""
    return queue.read_again(video, Reading(**vars(body)))


@router.get("/cookies")
def has_cookies() -> bool:
    """Whether links are downloaded with cookies that were given here. They are never shown."""
    return bool(login.kept_cookies())


@router.put("/cookies", status_code=204, openapi_extra={"requestBody": _BYTES})
async def keep_cookies(request: Request) -> None:
    """Download links with this cookies.txt, in place of GAONENG_COOKIES."""
    await run_in_threadpool(login.keep_cookies, await request.body())


@router.delete("/cookies", status_code=204)
def forget_cookies() -> None:
    """Delete them."""
    login.forget_cookies()
