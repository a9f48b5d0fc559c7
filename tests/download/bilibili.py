"""bilibili, as far as yt-dlp's extractors and the comment segments need it."""

import json
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.sax.saxutils import escape

from tests.download.network import Reply, ranged, redirect

BV = "BV1xx411c7mD"
AV = 170001
SECONDS = 800


class Danmaku(NamedTuple):
    id: int
    seconds: float
    text: str
    mode: int = 1
    needs_login: bool = False


@dataclass
class Part:
    cid: int
    comments: list = field(
        default_factory=lambda: [
            Danmaku(1, 0, "第一"),
            Danmaku(2, 12.5, "前方高能"),
            Danmaku(3, 12.5, "前方高能"),
            Danmaku(4, 790.25, "完结撒花", mode=5),
        ]
    )
    """What the segments hold; the second of the three is empty."""
    sample: list = field(
        default_factory=lambda: [Danmaku(2, 12.5, "前方高能"), Danmaku(9, 400, "只在XML里")]
    )
    """What the XML holds."""
    limit: int | None = None
    """The XML's `maxlimit`; by default, it has been reached."""


def _varint(number):
    return bytes([number & 127 | 128]) + _varint(number >> 7) if number > 127 else bytes([number])


def _field(number, value):
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value) if value else b""
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def segment(comments):
    def element(c):
        values = [c.id, round(c.seconds * 1000), c.mode, 18, 255, f"u{c.id}", c.text, 1700000000]
        return b"".join(map(_field, range(1, 9), values)) + _field(12, str(c.id))

    return b"".join(_field(1, element(comment)) for comment in comments)


def xml(comments, limit=None):
    rows = "".join(
        f'<d p="{c.seconds:.5f},{c.mode},18,255,1700000000,0,u{c.id},{c.id},10">'
        f"{escape(c.text)}</d>"
        for c in comments
    )
    head = '<?xml version="1.0" encoding="UTF-8"?><i><chatserver>chat.bilibili.com</chatserver>'
    return f"{head}<maxlimit>{limit or len(comments)}</maxlimit>{rows}</i>".encode()


class Bilibili:
    """One video with its parts, which are also the episodes ep501... of season ss50."""

    def __init__(self, web, media):
        self.title = "喜剧之王"
        self.parts = [Part(1001)]
        self.details = {}
        """More keys of the page's `videoData`."""
        self.streams = None
        """In place of the usual DASH streams."""
        self.previews = set()
        """The cids of episodes that need an account."""
        self.short_links = {}
        api = r"api\.bilibili\.com"
        keys = {"img_url": f"/{'a' * 32}.png", "sub_url": f"/{'b' * 32}.png"}
        web.routes |= {
            r"b23\.tv/\w+": self._short_link,
            r"www\.bilibili\.com/video/\w+": self._video_page,
            r"www\.bilibili\.com/bangumi/play/\w+": lambda _: (
                '<script type="application/ld+json">{"itemListElement": []}</script>'
            ),
            rf"{api}/x/web-interface/nav": lambda asked: {
                "code": 0 if _signed_in(asked) else -101,
                "data": {"isLogin": _signed_in(asked), "wbi_img": keys},
            },
            rf"{api}/x/player/pagelist": lambda _: {"code": 0, "data": self._pages()},
            rf"{api}/x/player/wbi/playurl": lambda asked: {"code": 0, "data": self._streams(asked)},
            rf"{api}/x/player/wbi/v2": lambda _: {"code": 0, "data": {}},
            rf"{api}/pgc/player/web/v2/playurl": self._episode_streams,
            rf"{api}/pgc/view/web/season": lambda _: {"result": self._season()},
            rf"{api}/pgc/web/season/section": lambda _: {
                "result": {"main_section": self._season()}
            },
            rf"{api}/x/v2/dm/web/seg\.so": self._segment,
            r"comment\.bilibili\.com/\d+\.xml": self._xml,
            r"upos\.bilivideo\.com/.*": lambda asked: (
                ranged(media[asked.place.split("/")[1]], asked)
                if "bilibili.com" in asked.headers.get("referer", "")
                else Reply(status=403)
            ),
        }

    def _part(self, cid):
        return next(part for part in self.parts if str(part.cid) == cid)

    def _pages(self):
        return [
            {"cid": part.cid, "page": page, "part": f"第{page}段", "duration": SECONDS}
            for page, part in enumerate(self.parts, 1)
        ]

    def _short_link(self, asked):
        target = self.short_links.get(asked.place.split("/")[1])
        return redirect(target) if target else {"code": -404, "message": "啥都木有"}

    def _video_page(self, asked):
        video = {"bvid": BV, "aid": AV, "title": self.title, "cid": self.parts[0].cid}
        state = {"videoData": video | {"pages": self._pages()} | self.details}
        if asked.place.split("/")[-1] not in (BV, f"av{AV}"):
            state = {"error": {"trueCode": -404}}
        return f"<script>window.__INITIAL_STATE__={json.dumps(state)};</script>"

    def _streams(self, asked):
        def stream(name, number, codecs, **more):
            url = f"https://upos.bilivideo.com/{name}/1-{number}.m4s?token=signed"
            return {"id": number, "baseUrl": url, "codecs": codecs, "bandwidth": 1000, **more}

        pictures = [
            stream("picture", 32, "avc1.64001F", height=480, mimeType="video/mp4"),
            stream("hevc", 33, "hev1.1.6.L120.90", height=480, mimeType="video/mp4"),
        ]
        if _signed_in(asked):
            pictures.append(stream("sharp", 80, "avc1.640032", height=1080, mimeType="video/mp4"))
        sounds = [stream("sound", 30280, "mp4a.40.2", mimeType="audio/mp4")]
        usual = {"dash": {"video": pictures, "audio": sounds}}
        return {"timelength": SECONDS * 1000} | (self.streams or usual)

    def _episode_streams(self, asked):
        part = self.parts[int(asked.query["ep_id"]) - 501]
        withheld = part.cid in self.previews and not _signed_in(asked)
        check = {"play_detail": "PLAY_PREVIEW" if withheld else "PLAY_WHOLE"}
        return {"code": 0, "result": {"video_info": self._streams(asked), "play_check": check}}

    def _season(self):
        episodes = [
            {
                "id": 500 + number,
                "aid": AV,
                "cid": part.cid,
                "title": str(number),
                "long_title": "开端",
                "share_url": f"https://www.bilibili.com/bangumi/play/ep{500 + number}",
            }
            for number, part in enumerate(self.parts, 1)
        ]
        return {"season_id": 50, "series": {"series_title": "某番"}, "episodes": episodes}

    def _segment(self, asked):
        index = int(asked.query["segment_index"]) - 1
        comments = self._part(asked.query["oid"]).comments
        comments = [each for each in comments if _signed_in(asked) or not each.needs_login]
        return segment([comment for comment in comments if comment.seconds // 360 == index])

    def _xml(self, asked):
        part = self._part(asked.place.split("/")[1].removesuffix(".xml"))
        # The real host sends raw deflate, whatever the client accepts.
        packed = zlib.compress(xml(part.sample, part.limit), wbits=-15)
        return Reply(packed, headers={"Content-Encoding": "deflate"})


def _signed_in(asked):
    """Any other login has been revoked."""
    return "SESSDATA=secret" in asked.headers.get("cookie", "")
