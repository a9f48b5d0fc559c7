"""YouTube and niconico, as far as yt-dlp's extractors need them."""

import json

from tests.download.bilibili import SECONDS
from tests.download.network import Reply, ranged


class YouTube:
    ID = "aBcDeFgHiJk"

    def __init__(self, web, media):
        self.has_chat = True
        self.details = {"isLiveContent": True}
        self.playability = {"status": "OK"}
        self._media = media
        site = r"www\.youtube\.com"
        web.routes |= {
            rf"{site}/watch": self._watch_page,
            rf"{site}/youtubei/v1/player": self._player,
            rf"{site}/youtubei/v1/next": lambda _: self._initial_data(),
            rf"{site}/live_chat_replay": lambda _: _script("ytInitialData", self._chat(0)),
            rf"{site}/youtubei/v1/live_chat/get_live_chat_replay": lambda asked: self._chat(
                int(json.loads(asked.body)["continuation"])
            ),
            r"rr1\.googlevideo\.com/videoplayback": lambda asked: ranged(
                media[asked.query["name"]], asked
            ),
        }

    def _watch_page(self, asked):
        config = {
            "INNERTUBE_API_KEY": "key",
            "PLAYER_JS_URL": "/s/player/0123abcd/player_ias.vflset/en_US/base.js",
            "INNERTUBE_CONTEXT": {"client": {"clientName": "WEB", "clientVersion": "2.0"}},
        }
        page = (
            f"<script>ytcfg.set({json.dumps(config)});</script>"
            + _script("ytInitialPlayerResponse", self._player(asked))
            + _script("ytInitialData", self._initial_data())
        )
        sign_out = "LOGIN_INFO=; Domain=.youtube.com; Path=/; Expires=Thu, 01 Jan 1970 00:00:01 GMT"
        is_revoked = "LOGIN_INFO=revoked" in asked.headers.get("cookie", "")
        return Reply(page, headers={"Set-Cookie": sign_out} if is_revoked else {})

    def _initial_data(self):
        chat = {"continuations": [{"reloadContinuationData": {"continuation": "0"}}]}
        bar = {"liveChatRenderer": chat} if self.has_chat else {}
        return {"contents": {"twoColumnWatchNextResults": {"conversationBar": bar}}}

    def _player(self, asked):
        # An account's streams come with a challenge that only the player's JavaScript solves.
        challenge = "&n=abc" * ("LOGIN_INFO=secret" in asked.headers.get("cookie", ""))

        def stream(itag, name, kind, **more):
            url = f"https://rr1.googlevideo.com/videoplayback?name={name}{challenge}"
            return {"itag": itag, "url": url, "mimeType": kind, "bitrate": 1000, **more}

        streams = [
            stream(135, "picture", 'video/mp4; codecs="avc1.4d401f"', width=854, height=480),
            stream(140, "sound", 'audio/mp4; codecs="mp4a.40.2"'),
        ]
        details = {"videoId": self.ID, "title": "Finals", "lengthSeconds": str(SECONDS)}
        playable = self.playability["status"] == "OK"
        return {
            "playabilityStatus": self.playability,
            "videoDetails": details | self.details,
            "streamingData": {"adaptiveFormats": streams if playable else []},
        }

    def _chat(self, page):
        """Three pages of one message each."""
        message = {
            "id": f"m{page}",
            "message": {"runs": [{"text": f"pog {page}"}]},
            "authorExternalChannelId": f"UC{page}",
        }
        replayed = {
            "actions": [{"addChatItemAction": {"item": {"liveChatTextMessageRenderer": message}}}],
            "videoOffsetTimeMsec": str(page * 60_000 + 500),
        }
        chat = {
            "actions": [{"replayChatItemAction": replayed}] if page < 3 else [],
            "continuations": [{"liveChatReplayContinuationData": {"continuation": str(page + 1)}}],
        }
        return {"continuationContents": {"liveChatContinuation": chat}}


def _script(name, value):
    return f"<script>var {name} = {json.dumps(value)};</script>"


class Niconico:
    def __init__(self, web, media):
        self.payment = {}
        delivery = r"delivery\.domand\.nicovideo\.jp"
        manifest = {"data": {"contentUrl": "https://delivery.domand.nicovideo.jp/main.m3u8"}}
        self.posted = 2
        self.comments = [
            {"id": "1", "no": 1, "vposMs": 1500, "body": "うぽつ", "commands": [], "userId": "a"},
            {"id": "2", "no": 2, "vposMs": 90000, "body": "8888", "commands": [], "userId": "b"},
        ]
        web.routes |= {
            r"www\.nicovideo\.jp/api/watch/v3(_guest)?/sm9": self._watch,
            r"nvapi\.nicovideo\.jp/v1/watch/sm9/access-rights/hls": lambda _: manifest,
            r"public\.nvcomment\.nicovideo\.jp/v1/threads": self._threads,
            rf"{delivery}/main\.m3u8": lambda _: (
                '#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="sound",NAME="Main",URI="sound.m3u8"\n'
                '#EXT-X-STREAM-INF:BANDWIDTH=9000,CODECS="avc1.4d401e,mp4a.40.2",'
                'RESOLUTION=640x360,AUDIO="sound"\npicture.m3u8\n'
            ),
            rf"{delivery}/(picture|sound)\.m3u8": _media_playlist,
            rf"{delivery}/\w+\.cmf": lambda asked: _half(media, asked),
        }

    def _threads(self, asked):
        in_japanese = json.loads(asked.body)["params"]["language"] == "ja-jp"
        return {"data": {"threads": [{"comments": self.comments if in_japanese else []}]}}

    def _watch(self, asked):
        language = "ja-jp" if asked.headers["accept-language"].startswith("ja") else "en-us"
        signed_in = "user_session=secret" in asked.headers.get("cookie", "")
        streams = {
            "videos": [{"id": "picture", "isAvailable": not self.payment}],
            "audios": [{"id": "sound", "isAvailable": True, "bitRate": 1000}],
            "accessRightKey": "key",
        }
        threads = {"server": "https://public.nvcomment.nicovideo.jp", "threadKey": "key"}
        data = {
            "video": {
                "id": "sm9",
                "title": "陰陽師",
                "duration": SECONDS,
                "count": {"comment": self.posted},
            },
            "viewer": {"id": 1} if signed_in else None,
            "media": {"domand": streams},
            "client": {"watchTrackId": "track"},
            "comment": {"nvComment": threads | {"params": {"language": language}}},
            "payment": {"video": self.payment},
        }
        return {"meta": {"status": 200}, "data": data}


def _media_playlist(asked):
    name = asked.place.split("/")[1].removesuffix(".m3u8")
    pieces = "".join(f"#EXTINF:{SECONDS / 2},\n{name}.cmf?half={half}\n" for half in (0, 1))
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:{SECONDS // 2}\n{pieces}#EXT-X-ENDLIST\n"


def _half(media, asked):
    data = media[asked.place.split("/")[1].removesuffix(".cmf")]
    return data[len(data) // 2 :] if asked.query["half"] == "1" else data[: len(data) // 2]
