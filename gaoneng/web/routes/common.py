"""What the routes share: the bounds of their values, and ways to answer."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Path, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gaoneng.api.reviews import actual_number
from gaoneng.comments import MAX_SECONDS
from gaoneng.text.plain import visible_line

MOST_ID = 2**53

Id = Annotated[int, Path(ge=0, le=MOST_ID)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS, allow_inf_nan=False)]
Title = Annotated[str, Field(max_length=200), AfterValidator(visible_line)]


def _actual(video: Id) -> int:
    return actual_number(video)


VideoId = Annotated[int, Depends(_actual)]


class Body(BaseModel):
    """A misspelt key is an error, and not a change that silently never happened."""

    model_config = ConfigDict(extra="forbid")


def attachment(name: str, content: bytes, media_type: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
