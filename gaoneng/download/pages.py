"""Finding out what a link leads to: other links, or one video's page."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urljoin

import requests
from yt_dlp.utils import sanitize_filename, traverse_obj
from yt_dlp.utils.networking import std_headers

from gaoneng.download.failures import Unavailable, explain, preview_only, refusal
from gaoneng.download.links import BILIBILI, YOUTUBE, Link, recognise, shown
from gaoneng.download.retry import TIMEOUT_SECONDS, TransientError, may_pass, patiently
from gaoneng.download.session import STREAMS, Info, Session
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.text.plain import one_line, within_bytes

MOST_PARTS = 200
# File systems allow 255 bytes in a name, and the id and suffixes need their share.
TITLE_BYTES = 180
# Sites round lengths, and the picture and the sound may end apart.
SLACK_SECONDS = 3
SLACK_SHARE = 0.02
_PART_LIST = "/x/player/pagelist"
_PREVIEW_WARNING = re.compile("Only preview format|only the preview")


@dataclass(frozen=True)
class Page:
    """One part of a video, as the site serves it now."""

    link: Link
    id: str
    """The same through every link to it: on bilibili, the cid."""
    name: str
    """For its files: 'Title [BV1xx411c7mD_p2]'."""
    duration: float | None
    track: Info
    """Where its comments are."""
    info: Info

    @property
    def height(self) -> int:
        """Of the sharpest picture on offer."""
        return max(traverse_obj(self.info, ("formats", ..., "height", {int})), default=0)

    def lasts(self, seconds: float) -> bool:
        """Whether the site gives it about this length, or none."""
        return abs((self.duration or seconds) - seconds) <= SLACK_SECONDS + SLACK_SHARE * seconds


def look_up(link: Link, session: Session, progress: Progress) -> Page | list[Link]:
    if link.extractor is None:
        return [_supported(link, _redirection(link, progress))]
    info = session.extract(link)
    listing = session.answers.get(_PART_LIST)
    if listing is not None and not listing.get("data"):
        raise explain(link, ValueError("bilibili did not list the video's parts"))
    if info.get("_type") == "url":
        # YouTube sends whoever has not paid for a film on to its trailer.
        if link.site is YOUTUBE:
            raise preview_only(link)
        return [_supported(link, info["url"])]
    if info.get("_type") == "playlist":
        return _parts(link, info)
    return _page(link, info, session)


def _redirection(link: Link, progress: Progress) -> str:
    """Where a short link points. It gets no cookies, and its target is not requested here."""

    def ask() -> str | None:
        try:
            response = requests.get(
                link.url,
                headers=dict(std_headers),
                auth=lambda request: request,  # Or requests would add a login from ~/.netrc.
                allow_redirects=False,
                stream=True,
                timeout=TIMEOUT_SECONDS,
            )
        except requests.RequestException as error:
            raise TransientError(None) from error
        except ValueError:  # A target that is no address at all.
            return None
        with response:
            if may_pass(response.status_code):
                raise TransientError(response.status_code, response.headers.get("Retry-After"))
            return urljoin(link.url, response.headers["Location"]) if response.is_redirect else None

    try:
        target = patiently(ask, progress)
    except TransientError as setback:
        raise explain(link, setback) from setback
    if target is None:
        raise Unavailable(f"{link.url}: this short link leads nowhere; use the video's full link.")
    return target


def _supported(source: Link, address: str) -> Link:
    link = recognise(address)
    if link is None or link.site is not source.site:
        raise Unavailable(
            f"{source.url}: leads to {shown(address)!r}, which is not a video on "
            f"{source.site.name}; give the link of one video's page."
        )
    return link


def _parts(link: Link, info: Info) -> list[Link]:
    if "duration" in info:
        raise Unavailable(
            f"{link.url}: an interactive video has no single timeline; choose another video."
        )
    links = [_supported(link, entry["url"]) for entry in info["entries"]]
    if not links:
        raise Unavailable(f"{link.url}: has no episodes yet; try again when one is out.")
    if len(links) > MOST_PARTS:
        raise GaonengError(
            f"{link.url}: has {len(links)} parts, and one run gets at most {MOST_PARTS}; "
            f"give one part's link, such as {links[0].url}"
        )
    return links


def _page(link: Link, info: Info, session: Session) -> Page:
    if any(map(_PREVIEW_WARNING.search, session.warnings)):
        raise preview_only(link)
    if info.get("live_status") in ("is_live", "is_upcoming"):
        raise Unavailable(f"{link.url}: this stream is not over; try again when its replay is up.")
    track = traverse_obj(info, (((), ("entries", 0)), "subtitles", link.site.track, 0, any))
    if not track:
        if session.warnings and not info.get("formats"):
            raise refusal(link, session.warnings[-1])
        raise Unavailable(
            f"{link.url}: has no chat replay; only past streams and premieres keep one."
            if link.site is YOUTUBE
            else f"{link.url}: {link.site.name} served no comments; run this again later."
        )
    page = Page(link, _file_safe(info["id"]), _name(link, info), info.get("duration"), track, info)
    return _checked_on_bilibili(page, session.answers) if link.site is BILIBILI else page


def _checked_on_bilibili(page: Page, answers: dict[str, Info]) -> Page:
    """The page under its cid, and with the length that the list of parts gives it."""
    parts = traverse_obj(answers, (_PART_LIST, "data", ..., {dict}))
    if not (cid := re.search(r"/(\d+)\.xml$", page.track["url"])):
        last = f"the last is ?p={len(parts)}" if parts else "check the link"
        raise Unavailable(f"{page.link.url}: there is no such part; {last}.")
    listed = [part.get("duration") for part in parts if str(part.get("cid")) == cid[1]]
    whole = replace(
        page, id=cid[1], duration=max(filter(None, [page.duration, *listed]), default=None)
    )
    # Some previews come with no warning, only with less in them.
    pieces = traverse_obj(answers, (STREAMS, "data", "durl", ..., "length", {int}))
    served = sum(pieces) / 1000 or page.duration
    if served and not whole.lasts(served):
        raise preview_only(page.link)
    return whole


def _name(link: Link, info: Info) -> str:
    title = one_line(" ".join(filter(None, [info.get("series"), info.get("title")])))
    title = sanitize_filename(title or "video").lstrip(" .-")
    title = within_bytes(title, TITLE_BYTES).strip()
    prefix = "ep" if link.extractor == "BiliBiliBangumi" else ""
    return f"{title or 'video'} [{prefix}{_file_safe(info['id'])}]"


def _file_safe(video_id: str) -> str:
    return re.sub(r"[^0-9A-Za-z_-]", "_", video_id)[:32]
