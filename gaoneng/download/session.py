"""yt-dlp, set up for one site: patient, silent, cancellable, and with no generic extractor."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request, Response
from yt_dlp.networking.exceptions import HTTPError, TransportError
from yt_dlp.postprocessor import FFmpegPostProcessor
from yt_dlp.utils import traverse_obj

from gaoneng.download.failures import explain, needs_javascript
from gaoneng.download.javascript import RUNTIMES, javascript_runtime
from gaoneng.download.links import BILIBILI, YOUTUBE, Link, Site
from gaoneng.download.retry import DISTRUSTED, TIMEOUT_SECONDS, TransientError, may_pass, patiently
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress

Info = dict[str, Any]
"""What yt-dlp knows of a video, a list of videos or a subtitle track."""

MOST_ANSWER_BYTES = 64 << 20
_BILIBILI_DATA_HOSTS = ("api.bilibili.com", "comment.bilibili.com")
_BILIBILI_ACCOUNT = "https://api.bilibili.com/x/web-interface/nav"
# bilibili also says "wait" as a JSON code under HTTP 200.
_BILIBILI_WAIT = (-352, -401, -412, -509, -799)
_BILIBILI_SIGNED_OUT = -101
_NICONICO_WATCH = "https://www.nicovideo.jp/api/watch/"
_NO_FORMATS = re.compile("No video formats|format is not available")
STREAMS = "/x/player/wbi/playurl"
_CAPTIONS = "/x/player/wbi/v2"

_OPTIONS = {
    "writesubtitles": True,  # Without it the extractors leave the comments' track out.
    "subtitleslangs": ["-all"],
    "outtmpl": "%(id)s-%(format_id)s.%(ext)s",
    # The sharpest picture, in the codecs that browsers and editors all play if there is a choice.
    "format": "bestvideo*+bestaudio/best",
    "format_sort": ["lang", "res", "fps", "vcodec:h264", "acodec:aac"],
    "merge_output_format": "mp4",
    # A skipped fragment would put every later comment out of step with the picture.
    "skip_unavailable_fragments": False,
    "retries": 10,
    "fragment_retries": 3,
    "socket_timeout": TIMEOUT_SECONDS,
    "cachedir": False,
    "noprogress": True,
    "color": "never",
}


class _Cancelled(BaseException):
    """Carries what a Progress raised out through yt-dlp, which handles ordinary exceptions."""


class _Relay(Progress):
    """Stands between yt-dlp and the user's Progress, as yt-dlp's logger too."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.warnings: list[str] = []

    def update(self, task: str, done: float, total: float | None) -> None:
        try:
            self._progress.update(task, done, total)
        except Exception as reason:
            raise _Cancelled from reason

    def warning(self, message: object) -> None:
        self.warnings.append(str(message))

    def debug(self, message: str) -> None:
        """Of no use to the user; and errors are raised as well as logged."""

    error = debug


class Session:
    """`ffmpeg` is None where only comments are wanted. Close it after use."""

    def __init__(
        self, site: Site, cookies: Sequence[Cookie], ffmpeg: Path | None, progress: Progress
    ) -> None:
        self.signed_in = any(cookie.name == site.login_cookie for cookie in cookies)
        """Whether the cookies hold a login, until the site shows it to be revoked."""
        self._site, self._progress = site, progress
        self._login_is_checked = False
        self._dispensable = {_CAPTIONS} if ffmpeg else {_CAPTIONS, STREAMS}
        """Paths of bilibili's API whose refusal is not worth waiting out."""
        self.answers: dict[str, Info] = {}
        """What the site's API told the last extraction, by path."""
        self._relay = _Relay(progress)
        self.warnings = self._relay.warnings
        """yt-dlp's, since the last extraction began."""
        self._task: str | None = None
        self._reached: tuple[float, float | None] = (0, None)
        self._ydl = YoutubeDL(
            _OPTIONS
            | {
                "logger": self._relay,
                "progress_hooks": [self._report],
                "ffmpeg_location": ffmpeg and str(ffmpeg),
                "ignore_no_formats_error": ffmpeg is None,
                "js_runtimes": {name: {} for name in RUNTIMES},
                "http_headers": {"Accept-Language": site.language},
            },
            auto_init=False,
        )
        for cookie in cookies:
            self._ydl.cookiejar.set_cookie(cookie)
        self._open_once, self._ydl.urlopen = self._ydl.urlopen, self._open

    @property
    def lacked_javascript(self) -> bool:
        """Whether the last extraction left out streams that it could not unlock."""
        failed = any("solving failed" in warning for warning in self.warnings)
        return failed or (self._site is YOUTUBE and self.signed_in and not javascript_runtime())

    def close(self) -> None:
        self._ydl.close()

    def extract(self, link: Link) -> Info:
        """What the link's own extractor says. Links that it gives in turn are not followed."""
        self.warnings.clear()
        self.answers.clear()
        with self._working(link, f"Looking up {link.url}"):
            if self.signed_in and link.site is BILIBILI and not self._login_is_checked:
                self._check_bilibili_login()
            self._ydl.get_info_extractor(link.extractor)
            try:
                info: Info = self._ydl.extract_info(link.url, ie_key=link.extractor, process=False)
            finally:
                if self.signed_in and self._login_was_refused():
                    self._sign_out()
            if link.is_season:  # Its episodes are asked for only as they are read.
                info["entries"] = list(info["entries"])
            return info

    def read(self, link: Link, url: str) -> bytes:
        """The body at a bilibili data address that belongs to `link`."""
        with self._working(link):
            try:
                return bytes(self._open(Request(url, headers={"Referer": link.url})).read())
            except HTTPError as error:
                # bilibili's way of saying that a segment has no comments.
                if error.status == 304:
                    return b""
                raise

    def save_track(self, link: Link, track: Info, target: Path, task: str) -> None:
        with self._working(link, task):
            finished, _ = self._ydl.dl(str(target), track, subtitle=True)
            if not finished:
                raise ValueError("the comments broke off")

    def save_video(self, link: Link, info: Info, folder: Path, task: str) -> Path:
        """Download into `folder`, going on from whatever an earlier try left there."""
        # Not through the `paths` option, which would expand a $NAME in the folder's name.
        self._ydl.get_output_path = lambda _="", filename=None: str(folder / (filename or ""))
        with self._working(link, task):
            if info.get("_type") != "multi_video":
                return self._save_file(info)
            # An old bilibili video is a row of FLV files. yt-dlp's own joiner needs ffprobe.
            common = {key: info[key] for key in ("extractor", "extractor_key", "webpage_url")}
            pieces = [self._save_file(common | entry) for entry in info["entries"]]
            joined = folder / "joined.mp4"
            FFmpegPostProcessor(self._ydl).concat_files(list(map(str, pieces)), str(joined))
            return joined

    def _check_bilibili_login(self) -> None:
        """Its other answers to a revoked login look just like those to a good one."""
        answer = json.load(self._open(_BILIBILI_ACCOUNT))
        self._login_is_checked = True
        if answer.get("code") == _BILIBILI_SIGNED_OUT:
            self._sign_out()

    def _login_was_refused(self) -> bool:
        """YouTube deletes the cookie of a revoked login, and niconico names no viewer."""
        is_kept = any(cookie.name == self._site.login_cookie for cookie in self._ydl.cookiejar)
        pages = traverse_obj(self.answers, (..., "data", {dict}))
        return not is_kept or any(page.get("viewer", True) is None for page in pages)

    def _sign_out(self) -> None:
        self.signed_in = False
        for cookie in list(self._ydl.cookiejar):
            if cookie.name == self._site.login_cookie:
                self._ydl.cookiejar.clear(cookie.domain, cookie.path, cookie.name)
        self._progress.note(
            f"{self._site.name} no longer accepts the login in these cookies; "
            "sign in there and export the cookies again."
        )

    def _save_file(self, info: Info) -> Path:
        saved = self._ydl.process_ie_result(info | {"subtitles": None}, download=True)
        return Path(saved["requested_downloads"][0]["filepath"])

    @contextmanager
    def _working(self, link: Link, task: str | None = None) -> Iterator[None]:
        self._task, self._reached = task, (0, None)
        try:
            yield
        except _Cancelled as cancelled:
            raise cancelled.__cause__ or cancelled from None
        except GaonengError:
            raise
        except Exception as error:
            if _NO_FORMATS.search(str(error)) and self.lacked_javascript:
                raise needs_javascript(link) from error
            raise explain(link, error) from error

    def _report(self, state: Info) -> None:
        total = state.get("total_bytes") or state.get("total_bytes_estimate")
        self._reached = (state.get("downloaded_bytes") or 0, total)
        self._show_progress()

    def _show_progress(self) -> None:
        if self._task:
            self._relay.update(self._task, *self._reached)

    def _open(self, request: Any) -> Any:
        """Every request of yt-dlp's passes here."""
        request = Request(request) if isinstance(request, str) else request
        self._show_progress()
        try:
            return patiently(lambda: self._attempt(request), self._relay)
        except TransientError as setback:
            # bilibili's extractor would go on without, say, the list of parts, and get just one.
            if urlsplit(request.url).hostname in _BILIBILI_DATA_HOSTS:
                raise
            raise setback.__cause__ or setback from None

    def _attempt(self, request: Any) -> Any:
        address = urlsplit(request.url)
        try:
            response = self._open_once(request.copy())
            is_data = address.hostname in _BILIBILI_DATA_HOSTS
            if not is_data and not request.url.startswith(_NICONICO_WATCH):
                return response
            with response:
                body = _whole_body(response)
        except HTTPError as error:
            if not may_pass(error.status):
                raise
            raise TransientError(error.status, error.response.get_header("Retry-After")) from error
        except TransportError as error:
            raise TransientError(None) from error
        if body.startswith(b"{"):
            with suppress(ValueError):
                answer = self.answers[address.path] = json.loads(body)
                if answer.get("code") in _BILIBILI_WAIT and address.path not in self._dispensable:
                    raise TransientError(DISTRUSTED)
        return Response(io.BytesIO(body), response.url, response.headers, response.status)


def _whole_body(response: Any) -> bytes:
    body = bytearray()
    while block := response.read(1 << 20):
        body += block
        if len(body) > MOST_ANSWER_BYTES:
            raise ValueError(f"an answer is larger than {MOST_ANSWER_BYTES >> 20} MiB")
    return bytes(body)
