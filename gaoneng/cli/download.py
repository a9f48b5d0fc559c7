"""`gaoneng download`."""

from pathlib import Path
from typing import Annotated

from gaoneng import api
from gaoneng.cli.options import Cookies, Json
from gaoneng.cli.parameters import Argument, Option
from gaoneng.cli.terminal import Terminal, harmless, print_json


def download(
    link: Annotated[
        list[str],
        Argument(metavar="URL", description="Links, av or BV numbers, or the app's share text."),
    ],
    folder: Annotated[
        Path, Option("--output", "-o", metavar="DIR", description="Where the files go.")
    ] = Path(),
    comments_only: Annotated[
        bool, Option("--comments-only", description="Do not get the video.")
    ] = False,
    cookies: Cookies = None,
    refresh: Annotated[
        bool, Option("--refresh", description="Get the comments again, with those posted since.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Get a video and its comments from bilibili, YouTube or niconico."""
    from gaoneng.api.loading import is_link

    # Share text pasted without quotes arrives as several words around one link.
    for text in link if all(map(is_link, link)) else [" ".join(link)]:
        with Terminal() as terminal:
            parts = api.download(
                text,
                folder,
                comments_only=comments_only,
                cookies=cookies,
                refresh=refresh,
                progress=terminal,
            )
        for part in parts:
            files = {
                "comments": str(part.comments),
                "video": str(part.video) if part.video else None,
            }
            if as_json:
                print_json({"url": part.url, **files, "duration": part.duration})
            else:
                print(*map(harmless, filter(None, files.values())), sep="\n")
