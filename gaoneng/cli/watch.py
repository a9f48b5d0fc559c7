"""`gaoneng watch`."""

import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gaoneng.cli.options import (
    AllowHost,
    Cluster,
    FindOptions,
    Host,
    Json,
    Language,
    ReadOptions,
    RoomsFile,
    Since,
    WaitOptions,
)
from gaoneng.cli.parameters import Argument, BadParameter, Exit, Option
from gaoneng.cli.post_options import PostOptions
from gaoneng.cli.terminal import print_json, report, tell
from gaoneng.extras import require_extra
from gaoneng.progress import Progress

if TYPE_CHECKING:
    from gaoneng.jobs.clipping import Made

REPEAT_SECONDS = 3600  # before the same note is told again


@dataclass(frozen=True)
class WatchOptions:
    """Named as the keywords of `gaoneng.watch`."""

    output: Annotated[
        Path,
        Option("--output", "-o", metavar="OUT", description="Gets a folder a streamer and date."),
    ]
    once: Annotated[bool, Option("--once", description="Do what is finished, and exit.")] = False
    since: Since = None
    live: Annotated[
        bool, Option("--live/--no-live", description="Cut moments while the stream runs.")
    ] = True
    rooms: RoomsFile = None
    run: Annotated[
        str | None,
        Option(metavar="COMMAND", description="Run this on new clips, with no shell."),
    ] = None
    transcribe: Annotated[
        bool, Option("--transcribe", description="Transcribe each clip, for its captions.")
    ] = False
    language: Language = None
    reencode: Annotated[
        bool, Option("--reencode", description="Encode it all as H.264, which plays everywhere.")
    ] = False
    jobs: Annotated[int, Option(ge=1, le=256, metavar="N", description="Nights cut at once.")] = 2
    cluster: Cluster = None


class _Log(Progress):
    """It runs for months, so it shows no bar, and holds nothing for long."""

    def __init__(self) -> None:
        self._said: dict[str, float] = {}

    def note(self, message: str) -> None:
        now = time.monotonic()
        self._said = {said: at for said, at in self._said.items() if at > now - REPEAT_SECONDS}
        if self._said.setdefault(message, now) == now:
            with suppress(OSError):  # the log may be on the disk that is full
                tell(message)

    status = note


def watch(
    folder: Annotated[Path, Argument(metavar="FOLDER", description="Where the recorder writes.")],
    *,
    watching: WatchOptions,
    waiting: WaitOptions,
    port: Annotated[
        int | None,
        Option(ge=0, le=65535, metavar="N", description="Take recorders' webhooks on this port."),
    ] = None,
    host: Host = "127.0.0.1",
    allow_host: AllowHost = None,
    as_json: Json = False,
    posting: PostOptions,
    options: FindOptions,
    read: ReadOptions,
) -> None:
    """Cut every night that a recorder writes, unattended."""
    from gaoneng.jobs.clipping import Waits, watch

    if watching.once and port is not None:
        raise BadParameter("give --once or --port, not both")
    with ExitStack() as stack:
        if port is not None:
            require_extra("web", "--port")
            from gaoneng.web.server import taking_webhooks

            link = stack.enter_context(taking_webhooks(host, port, allow_host or []))
            tell(f"Give the recorder this webhook: {link}")
        if not watching.once:
            stack.enter_context(suppress(KeyboardInterrupt))  # which is how it is meant to end
        result = watch(
            folder,
            **asdict(watching),
            **asdict(posting),
            **options.given(),
            waits=waiting.changed(Waits()),
            reading=read.reading(),
            on_clips=(lambda made: print_json(made.as_dict())) if as_json else _print_made,
            progress=_Log(),
        )
        if result.failures:
            raise Exit(1)


def _print_made(made: Made) -> None:
    for clip in made.clips:
        report(clip["files"]["video"])
    if made.is_final:
        tell(f"{made.video} is done, in {made.folder}")
