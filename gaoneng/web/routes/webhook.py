"""What recorders tell of their files."""

from typing import Any

from fastapi import APIRouter

from gaoneng.api.webhooks import take_webhook
from gaoneng.web.wording import WordedRoute

router = APIRouter(route_class=WordedRoute, tags=["library"])


@router.post("/webhook", status_code=204)
def webhook(event: dict[str, Any]) -> None:
    """An event from BililiveRecorder or blrec, as a hint to the watchers. It may have ?token=."""
    take_webhook(event)
