"""The application: the API under /api, and the page's files."""

import mimetypes
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from gaoneng.api.dropping import without_folders
from gaoneng.api.folders import Folders
from gaoneng.errors import GaonengError, Missing, QueueFull
from gaoneng.web.guard import STATIC, Access, Guard
from gaoneng.web.reference import DESCRIPTION, REFUSALS, TOKEN
from gaoneng.web.routes import (
    adding,
    jobs,
    library,
    media,
    posting,
    review,
    speech,
    videos,
    webhook,
)
from gaoneng.web.wording import worded

LARGEST_JSON = 2 << 20
_STATUSES = {Missing: 404, QueueFull: 429}


def create_app(access: Access, folders: Folders, wake_workers: Callable[[], None]) -> Guard:
    async def wake_after(request: Request) -> AsyncIterator[None]:
        yield
        if request.method in ("POST", "PATCH"):
            wake_workers()

    # FastAPI's own pages load their scripts from another site.
    app = FastAPI(
        title="gaoneng",
        version=version("gaoneng"),
        description=DESCRIPTION,
        dependencies=[Depends(TOKEN)],
        responses=REFUSALS,
        docs_url=None,
        redoc_url=None,
        max_body_size=LARGEST_JSON,
    )
    app.state.folders = folders
    for module in (videos, adding, review, speech, media, posting, jobs, library, webhook):
        app.include_router(module.router, prefix="/api", dependencies=[Depends(wake_after)])

    @app.get("/api/reference", include_in_schema=False)
    def reference(request: Request) -> dict[str, object]:
        """What holds for every route, for the page's reference."""
        refusals = {code: worded(request, each["description"]) for code, each in REFUSALS.items()}
        return {"description": worded(request, DESCRIPTION), "refusals": refusals}

    @app.get("/docs", include_in_schema=False)
    def docs() -> RedirectResponse:
        return RedirectResponse("/#/api")

    _answer_failures(app)
    # Windows may have scripts registered as plain text, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return Guard(app, access)


def create_webhook_app(access: Access) -> Guard:
    """For a watcher, which has no page."""
    app = FastAPI(openapi_url=None, max_body_size=LARGEST_JSON)
    app.include_router(webhook.router, prefix="/api")
    _answer_failures(app)
    return Guard(app, access)


def _answer_failures(app: FastAPI) -> None:
    @app.exception_handler(GaonengError)
    def mistake(request: Request, error: GaonengError) -> JSONResponse:
        return _failure(request, _STATUSES.get(type(error), 400), without_folders(str(error)))

    @app.exception_handler(HTTPException)
    def refusal(request: Request, error: HTTPException) -> JSONResponse:
        return _failure(request, error.status_code, error.detail)

    @app.exception_handler(OSError)
    def disk_fault(request: Request, error: OSError) -> JSONResponse:
        return _failure(request, 507, f"{error.strerror}; check the library's disk")

    @app.exception_handler(RequestValidationError)
    def bad_value(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return _failure(request, 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")


def _failure(request: Request, status: int, reason: str) -> JSONResponse:
    reason = worded(request, reason)
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status)
