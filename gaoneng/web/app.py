"""The application: the API under /api, and the page's files."""

import mimetypes
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from gaoneng.api.studio.holdings import Missing, without_folders
from gaoneng.errors import GaonengError
from gaoneng.library.jobs import QueueFull
from gaoneng.web.guard import Access, Guard
from gaoneng.web.routes import jobs, library, media, review, videos

STATIC = Path(__file__).with_name("static")
LARGEST_JSON = 2 << 20
_STATUSES = {Missing: 404, QueueFull: 429}


def create_app(access: Access, wake_workers: Callable[[], None]) -> Guard:
    async def wake_after(request: Request) -> AsyncIterator[None]:
        yield
        if request.method == "POST":
            wake_workers()

    # FastAPI's own pages load their scripts from another site.
    app = FastAPI(
        title="gaoneng",
        version=version("gaoneng"),
        docs_url=None,
        redoc_url=None,
        max_body_size=LARGEST_JSON,
    )
    for module in (videos, review, media, jobs, library):
        app.include_router(module.router, prefix="/api", dependencies=[Depends(wake_after)])

    @app.get("/docs", include_in_schema=False)
    def docs() -> RedirectResponse:
        return RedirectResponse("/#/api")

    @app.exception_handler(GaonengError)
    def mistake(_: Request, error: GaonengError) -> JSONResponse:
        return _failure(_STATUSES.get(type(error), 400), without_folders(str(error)))

    @app.exception_handler(OSError)
    def disk_fault(_: Request, error: OSError) -> JSONResponse:
        return _failure(507, f"{error.strerror}; check the library's disk")

    @app.exception_handler(RequestValidationError)
    def bad_value(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return _failure(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")

    # Windows may have scripts registered as plain text, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return Guard(app, access)


def _failure(status: int, reason: str) -> JSONResponse:
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status)
