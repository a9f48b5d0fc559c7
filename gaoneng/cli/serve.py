"""`gaoneng serve`."""

import os
from pathlib import Path
from typing import Annotated

from gaoneng.cli.options import AllowHost, Host, RoomsFile, Since, Solr, WaitOptions
from gaoneng.cli.parameters import BadParameter, Option
from gaoneng.cli.terminal import tell
from gaoneng.extras import require_extra


def serve(
    *,
    port: Annotated[
        int, Option(ge=0, le=65535, metavar="N", description="0 takes a free one.")
    ] = 8233,
    host: Host = "127.0.0.1",
    allow_host: AllowHost = None,
    folder: Annotated[
        list[Path] | None,
        Option(
            metavar="DIR",
            description="Let the page add this folder's videos with no copy; repeatable.",
        ),
    ] = None,
    watch: Annotated[
        Path | None,
        Option(
            metavar="FOLDER", description="Show a recorder's nights, the live ones as they grow."
        ),
    ] = None,
    since: Since = None,
    rooms: RoomsFile = None,
    waiting: WaitOptions,
    browser: Annotated[bool, Option("--open", description="Open the page in a browser.")] = False,
    solr: Solr = None,
) -> None:
    """Review, search and export highlights in a web page."""
    require_extra("web", "gaoneng serve")
    from gaoneng.home import home_folder
    from gaoneng.web.server import serve

    if solr:
        os.environ["GAONENG_SOLR_URL"] = solr  # which the workers inherit

    watching = None
    if watch:
        from gaoneng.jobs.watcher import Rooms, Waits, Watching

        watching = Watching(watch, Rooms({}, rooms), since, waiting.changed(Waits()))
    elif since or rooms or waiting != WaitOptions():
        raise BadParameter("--since, --rooms, --quiet and --wait go with --watch")

    def ready(link: str) -> None:
        engine = "Solr" if os.environ.get("GAONENG_SOLR_URL") else "the embedded engine"
        tell(f"Serving the library in {home_folder()} with {engine}; Ctrl-C stops.")
        print(link, flush=True)
        if browser:
            import webbrowser
            from threading import Thread

            Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    serve(host, port, allow_host or [], folder or [], ready, watching)
