"""Getting a video and its comments from a link."""

import shutil
from contextlib import closing
from os import PathLike, environ
from pathlib import Path

from gaoneng.download.cache import DownloadCache
from gaoneng.download.cookies import read_cookies
from gaoneng.download.downloader import Download, Downloader
from gaoneng.download.links import parse_link
from gaoneng.download.session import Session
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.progress import LOGGED, Progress

__all__ = ["Download", "download", "fetch"]


def download(
    link: str,
    folder: str | PathLike[str] | None = None,
    *,
    comments_only: bool = False,
    cookies: str | PathLike[str] | None = None,
    refresh: bool = False,
    progress: Progress = LOGGED,
) -> list[Download]:
    """Put each part's comments and video in `folder`, by default the current one.

    `link` is a bilibili, YouTube or niconico link, share text around one, or an av or BV number.
    `cookies` is a cookies.txt file, by default GAONENG_COOKIES; it is only read. What an earlier
    call got is reused, and what it left unfinished is resumed. `refresh` gets the comments and
    the list of parts again.
    """
    return _get(link, Path(folder or "").expanduser(), comments_only, cookies, refresh, progress)


def fetch(
    link: str,
    *,
    comments_only: bool = False,
    cookies: str | PathLike[str] | None = None,
    refresh: bool = False,
    progress: Progress = LOGGED,
) -> list[Download]:
    """As `download`, but new files go under gaoneng's home, and old ones stay where they are.

    Even with `comments_only`, a part's `video` is given if it happens to be on disk.
    """
    return _get(link, None, comments_only, cookies, refresh, progress)


def _get(
    text: str,
    folder: Path | None,
    comments_only: bool,
    cookies: str | PathLike[str] | None,
    refresh: bool,
    progress: Progress,
) -> list[Download]:
    link = parse_link(text)
    cookies = cookies or environ.get("GAONENG_COOKIES")
    jar = read_cookies(Path(cookies), link.site) if cookies else []
    ffmpeg = None if comments_only else find_ffmpeg()
    with closing(Session(link.site, jar, ffmpeg, progress)) as session:
        if cookies and not session.signed_in:
            progress.note(
                f"{cookies}: holds no current login to {link.site.name}; "
                "sign in there and export the cookies again."
            )
        cache = DownloadCache(home_folder() / "downloads")
        return Downloader(cache, session, progress, folder, not comments_only, refresh).get(link)


def find_ffmpeg() -> Path:
    """yt-dlp needs the program to join picture and sound."""
    from imageio_ffmpeg import get_ffmpeg_exe

    try:
        return Path(shutil.which("ffmpeg") or get_ffmpeg_exe())
    except RuntimeError:
        raise GaonengError(
            "FFmpeg was not found; install it and put it on PATH, or give --comments-only."
        ) from None
