"""Telling which video a link, share text or number means.

Only the id is kept, and the address is built anew from it. So no tracking parameter is sent on,
and nothing that a user typed can steer a request to another host.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from gaoneng.errors import GaonengError


class Site(NamedTuple):
    name: str
    domain: str
    """Only this domain's cookies are used."""
    login_cookie: str
    track: str
    """yt-dlp's name for the subtitle track that holds the comments."""
    language: str = "en-us,en;q=0.5"
    """For Accept-Language. niconico serves only the comments that were written in it."""


BILIBILI = Site("bilibili", "bilibili.com", "SESSDATA", "danmaku")
YOUTUBE = Site("YouTube", "youtube.com", "LOGIN_INFO", "live_chat")
NICONICO = Site("niconico", "nicovideo.jp", "user_session", "comments", "ja")


class Link(NamedTuple):
    site: Site
    url: str
    extractor: str | None
    """yt-dlp's key for the one extractor that may read it; None for a short link."""

    @property
    def is_season(self) -> bool:
        return self.extractor in ("BiliBiliBangumiSeason", "BiliBiliBangumiMedia")


_NUMBER = r"av\d{1,19}|BV[0-9a-z]{10}"
_EPISODES = r"(?:ep|ss|md)\d{1,19}"
_BANGUMI = {
    "ep": ("play", "BiliBiliBangumi"),
    "ss": ("play", "BiliBiliBangumiSeason"),
    "md": ("media", "BiliBiliBangumiMedia"),
}
_SHORT_HOSTS = ("b23.tv", "bili2233.cn")
_FLAGS = re.ASCII | re.IGNORECASE
# An address ends where ASCII does, since share text puts no space before Chinese punctuation.
_ADDRESS = re.compile(
    r"(?:https?://|(?<![\w./\\-])(?:(?:www|m|sp)\.)?"
    r"(?:bilibili\.com|b23\.tv|youtube\.com|youtu\.be|nicovideo\.jp|nico\.ms|twitch\.tv)/)"
    r"[!#-;=?-~]+",
    _FLAGS,
)


def is_link(text: str) -> bool:
    """Whether `text` is meant as a link, supported or not, rather than as a file's name."""
    return bool(
        _ADDRESS.search(text) or re.fullmatch(rf"(?:{_NUMBER})(?:\?\S*)?", text.strip(), _FLAGS)
    )


def parse_link(text: str) -> Link:
    """The first supported link in `text`, or the video that a bilibili number names."""
    text = text.strip()
    addresses = [found.rstrip(".,;:!?')]") for found in _ADDRESS.findall(text)]
    if re.fullmatch(rf"(?:{_NUMBER}|{_EPISODES})(?:\?\S*)?", text, _FLAGS):
        addresses = [f"b23.tv/{text}"]
    for address in addresses:
        has_scheme = re.match("https?://", address, _FLAGS)
        if link := recognise(address if has_scheme else f"https://{address}"):
            return link
    if any(re.search(r"\btwitch\.tv/", address, _FLAGS) for address in addresses):
        raise GaonengError(
            "yt-dlp cannot get Twitch chat. Save it as JSON with TwitchDownloader "
            "(github.com/lay295/TwitchDownloader) and give gaoneng that file."
        )
    raise GaonengError(
        f"{shown(addresses[0] if addresses else text)!r} is not a video on bilibili, YouTube or "
        "niconico; give the link of one video's page, or an av or BV number."
    )


def shown(address: str) -> str:
    """An address fit for a message: without its password or its query, which may hold a token."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", address, flags=re.DOTALL)[:120]


def recognise(address: str) -> Link | None:
    """The link that a whole web address stands for, if it is supported."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    host = re.sub(r"^(?:www|m|sp|music|embed|player)\.", "", parts.netloc.lower())
    query = {name: values[-1] for name, values in parse_qs(parts.query).items()}
    path = parts.path.strip("/")
    if host == BILIBILI.domain or host in _SHORT_HOSTS:
        return _on_bilibili(host, path, query)
    if host in (YOUTUBE.domain, "youtube-nocookie.com", "youtu.be"):
        folder = "" if host == "youtu.be" else "(?:live|shorts|embed|v)/"
        path = f"v/{query.get('v')}" if folder and path == "watch" else path
        if found := re.fullmatch(rf"{folder}(?!videoseries|live_stream)([\w-]{{11}})", path, re.A):
            return Link(YOUTUBE, f"https://www.youtube.com/watch?v={found[1]}", "Youtube")
    if host in (NICONICO.domain, "nico.ms") and (
        found := re.fullmatch(r"(?:watch/|shorts/)?((?:sm|nm|so|ss|nl)?\d{1,19})", path, re.A)
    ):
        return Link(NICONICO, f"https://www.nicovideo.jp/watch/{found[1]}", "Niconico")
    return None


def _on_bilibili(host: str, path: str, query: dict[str, str]) -> Link | None:
    if re.match(r"(?:festival|list|medialist)/|player\.html", path):
        path = query.get("bvid") or f"av{query.get('aid')}"
    if found := re.fullmatch(rf"(?:(?:s/)?video/)?({_NUMBER})(?:\.html)?", path, _FLAGS):
        prefix, number = found[1][:2].lower().replace("bv", "BV"), found[1][2:]
        url = f"https://www.bilibili.com/video/{prefix}{number}"
        if "p" not in query:
            return Link(BILIBILI, url, "BiliBili")
        if not re.fullmatch(r"0*[1-9]\d{0,4}", query["p"], re.ASCII):
            raise GaonengError(f"{url}: p={query['p'][:20]!r} is not a part; they count from 1.")
        return Link(BILIBILI, f"{url}?p={int(query['p'])}", "BiliBili")
    if found := re.fullmatch(rf"(?:bangumi/(?:play|media)/)?({_EPISODES})", path, _FLAGS):
        number = found[1].lower()
        folder, extractor = _BANGUMI[number[:2]]
        return Link(BILIBILI, f"https://www.bilibili.com/bangumi/{folder}/{number}", extractor)
    if host in _SHORT_HOSTS and re.fullmatch(r"\w{1,32}", path, re.ASCII):
        return Link(BILIBILI, f"https://{host}/{path}", None)
    return None
