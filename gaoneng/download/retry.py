"""Waiting for a site: between requests, and before trying one again."""

import math
from collections.abc import Callable
from time import sleep

from gaoneng.progress import LOGGED, Progress

TIMEOUT_SECONDS = 20
RETRY_SECONDS = (2, 4, 8, 16)
RECONNECT_SECONDS = (1, 2)
LONGEST_WAIT_SECONDS = 120
DISTRUSTED = 412
"""bilibili's answer to a client that it finds too quick, or takes for a robot."""
RATE_LIMITS = (DISTRUSTED, 429)
_PASSING_FAULTS = (408, 500, 502, 503, 504)
_TICK_SECONDS = 0.1


class TransientError(Exception):
    """A failure that may pass. `status` is HTTP's, or None where no whole answer came."""

    def __init__(self, status: int | None, retry_after: str | None = None) -> None:
        self.status = status
        self.asked_wait = int(retry_after) if retry_after and retry_after.isdecimal() else 0

    def __str__(self) -> str:
        if self.status is None:
            return "the connection failed; check your network or proxy and run this again"
        if self.status in RATE_LIMITS:
            lasting = ", and if it lasts, give --cookies FILE with a fresh login"
            wait = "the site is limiting requests; wait some minutes and run this again"
            return wait + lasting * (self.status == DISTRUSTED)
        return f"the site is failing (HTTP {self.status}); run this again later"


def may_pass(status: int) -> bool:
    return status in RATE_LIMITS or status in _PASSING_FAULTS


def patiently[Answer](attempt: Callable[[], Answer], progress: Progress) -> Answer:
    """Repeat `attempt` after each TransientError, waiting longer each time, and raise the last."""
    failures = 0
    while True:
        try:
            return attempt()
        except TransientError as setback:
            waits = RECONNECT_SECONDS if setback.status is None else RETRY_SECONDS
            if failures >= len(waits) or setback.asked_wait > LONGEST_WAIT_SECONDS:
                raise
            pause(max(waits[failures], setback.asked_wait), progress, "Waiting to try again")
            failures += 1


def pause(seconds: float, progress: Progress = LOGGED, task: str = "Waiting") -> None:
    """Sleep in short steps, so that the work can be cancelled meanwhile."""
    ticks = math.ceil(seconds / _TICK_SECONDS)
    for _ in progress.track(task, range(ticks)):
        sleep(seconds / ticks)
