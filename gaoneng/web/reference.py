"""What the API's reference says of every route: its token, and its refusals."""

from dataclasses import dataclass
from typing import Any

from fastapi.security import HTTPBearer

DESCRIPTION = (
    "Every request needs the header `Authorization: Bearer TOKEN`. The token ends the link that "
    "`gaoneng serve` prints, and is kept in `GAONENG_HOME/token`. Times are seconds."
)
TOKEN = HTTPBearer(auto_error=False)  # the guard has checked it; this only describes it


@dataclass(frozen=True)
class Refusal:
    detail: str
    """The cause and the remedy, in one line."""


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "model": Refusal}
    for status, description in {
        400: "A mistake in what was asked",
        401: "The token is missing or wrong",
        403: "From another site, or to another host name",
        404: "No such video, clip, job or file",
        413: "A file or request over its limit",
        415: "A body of the wrong type",
        422: "A value of the wrong type, or out of range",
        429: "The queue is full",
        507: "The library's disk is full or cannot be written",
    }.items()
}
