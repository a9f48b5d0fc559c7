"""What crawlers and spreadsheets call their columns.

Each pattern is for a whole name without spaces, punctuation or a bracketed remark. In each list,
the surest comes first.
"""

import re
import unicodedata
from functools import lru_cache

from gaoneng.comments.time_units import UNIT_NAMES

_UNIT = f"(in)?({UNIT_NAMES})?"
VIDEO_TIME = (
    rf"timeinseconds|(vpos|progress|stime|playat|(content|time)offset|videooffsettime"
    r"|(video|vod|media|play|playback|appear|show|elapsed|relative)(time|offset|position)"
    r"|(弹幕|彈幕)?(在?(视频|視頻|影片)[中内內]?的?(出[现現])?|出[现現]|播放)的?"
    rf"(时间|時間|位置|进度|進度)[点點]?|再生(時間|位置)|进度|進度){_UNIT}"
)
TIME = (
    VIDEO_TIME,
    rf"((dm|danmu|danmaku|comment)?(time|offset|elapsed)|(弹幕|彈幕)?(时间|時間)[点點]?){_UNIT}"
    r"|t|secs?|seconds?|ms|milliseconds|minutes|秒[数數]?|毫秒|分[钟鐘]",
    rf"(timestamp|ts|timetext|timecode|时间戳|時間戳){_UNIT}|[pc]0",  # p="12.5,1,25,..."
)
VAGUE_TIME = (
    r".*(time|offset|时间|時間|时刻|時刻|日時).*|(.*(sent|send|created?|posted|published))?(at|ts)?"
    rf"|date|日期|when|(pos|position|frames?|帧){_UNIT}",
)
"""Such a name is believed only if the cells look like times too."""
TEXT = (
    r"(dm|danmu|danmaku|barrage|bullet|comment|message|msg|chat)?(text|content|body)"
    r"|danmu|danmaku|dm|barrage|comments?|messages?|msg|message(runs|fragments)"
    r"|(弹幕|彈幕|评论|評論|留言|消息|聊天|发言|發言)(内容|內容|文本|文字|信息)?"
    r"|内容|內容|文本|コメント|本文",
    r"txt|m|words|chat|say|said|(display|raw|plain)(message|msg|text|content)",
)
SENDER = (
    r"(user|author|sender|commenter|from)(channel)?(id|uid|hash|idhash)|uid|uhash|midhash|hash|mid|sendermid"
    r"|.*(发送者|發送者|用户|用戶|发送人).*(id|hash|哈希)|ユーザーid",
    r"(user|author|sender|commenter|from|nick|display)(name|nick|nickname)?|uname|nn|u"
    r"|发送者|發送者|发送人|用户名?|用戶名?|(用户|用戶|发送人|发送者)?(昵称|暱稱)",
)
MODE = (r"(dm|danmu|danmaku)?mode|(弹幕|彈幕)?模式|(弹幕|彈幕)(类型|類型)",)
KIND = (r"(msg|message|event)?(type|kind)|cmd|event|method|(消息|事件)?(类型|類型)",)
"""Where a log holds gifts and arrivals among its chat, this column tells them apart."""
NEVER_TIME = (r".*(id|colou?r|size|count|level|likes?|price|score|颜色|字号|等级)|no|sn|序[号號]",)
GIFT = (r"gift(name|id)?|(礼物|禮物)(名称?|名稱)?|舰队类型",)
END = (r"(end|stop|结束|結束)(time|时间|時間)?|to",)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """'Video Time (s)' → 'videotime'."""
    return re.sub(r"[(\[].*|[\W_]", "", unicodedata.normalize("NFKC", name).lower())


@lru_cache(maxsize=4096)
def rank(name: str, patterns: tuple[str, ...]) -> tuple[int, int] | None:
    """Lower for a surer match; None for none. A nested field's name is as in 'data.user.id'."""
    steps = name.split(".")
    spellings = [each for at in range(len(steps)) if (each := plain("".join(steps[at:])))]
    for tier, pattern in enumerate(patterns):
        for depth, spelling in enumerate(spellings):
            if re.fullmatch(pattern, spelling):
                return tier, depth
    return None


def name_a_comment(names: list[str], asked: set[str]) -> int:
    """How many of a time and a text are among the names, or were `asked` for by the user."""
    kinds = (TIME + VAGUE_TIME, TEXT)
    known = sum(any(rank(name, patterns) for name in names) for patterns in kinds)
    return min(known + len(asked & {name.casefold() for name in names}), 2)


def name_gifts(names: list[str]) -> bool:
    """Whether these are the columns of a table of gifts, with no text."""
    has_text = any(rank(name, TEXT) for name in names)
    return not has_text and any(rank(name, GIFT) for name in names)
