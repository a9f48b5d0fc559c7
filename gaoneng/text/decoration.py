"""What viewers hang on their words: stickers, emotes, mentions, laughs and held-down keys."""

import re

LONGEST = 300  # characters of a comment that are read

# Twitch names a channel's emotes by a lower-case prefix and a code: tenmaLFG, nityan2HI.
_CHANNEL_EMOTE = r"[a-z][a-z0-9]{2,}[A-Z][A-Za-z0-9]*|[a-z]{4,}\d+[A-Z]\w*"
# Emotes for all channels look like any name in camel case, so only the usual families are known.
_GLOBAL_EMOTE = (
    r"(?:Feels|Pepe|Pog|Sadge|Bible|Not|Wut|Fail|Dans|Resident|Hey|Seems|Twitch|Kappa|Cool|Swift"
    r"|Baby|Ele|Kon|Vo|Trihard|Tri|Jebait|Dino|Goat|Gigga|\d+)[A-Z][a-z][A-Za-z]*"
    r"|[A-Z]*(?:LUL|KEK|POG)[A-Z]*|Cheer\d+|Kappa|Keepo|Kreygasm|Jebaited|Sadge|Pog|PogU|Clap|D:|<3"
)
EMOTE = re.compile(rf"(?<![\w'])(?:{_CHANNEL_EMOTE}|{_GLOBAL_EMOTE})(?![\w'])", re.ASCII)

_STICKER = r"\[[^]\n]{1,30}\]|:[A-Za-z_][\w-]+:"
_MENTION = r"(?<![A-Za-z0-9])@\S+|https?://\S+|^\w+ : "
_CODES = re.compile(f"{_STICKER}|{_MENTION}")
_LAUGH = r"哈{2,}|2?23{2,}|(?<![a-z])(?:h{2,}|w{3,}|x+d+|lo+l|lmf?ao+|(?:ha){2,}h?)(?![a-z])"
# 草 is a laugh, unless it ends a word such as 香草.
_GRASS = r"(?<![花香稻烟水青干杂药野除割吃种拔甘起粮])[草艹]+"
_FACE = r"(?<![a-z])(?:q[aw]q|w)(?![a-z])|[(（][^\w()（）]*[)）]?| [x×*]\d+"
_LEADING = re.compile(rf"^(?:{_LAUGH}|[草艹]+(?=[\s，,])|[^\w《「【“\"(（]|_)+", re.I)
_TRAILING = re.compile(rf"(?:{_LAUGH}|{_GRASS}|{_FACE}|[\s，,。.、~～—])++$", re.I)
_HELD_DOWN = re.compile(r"(\D|[3678])\1{3,}")
_SAID_AGAIN = re.compile(r"(?<!\S)(\S+)(?: \1)+(?!\S)")
_ALL_SAID_AGAIN = re.compile(r"(.{2,}?)(?:[\s，,]?\1)+")
_HAN = r"[^\W\0-\xff]"  # near enough, and compiled far sooner than its true ranges
_SPACED_OUT = re.compile(rf"(?<!{_HAN}{{2}})(?<={_HAN})(?: |—+)(?={_HAN}(?!{_HAN}))")


def unstretched(text: str) -> str:
    """'nooooooo' → 'nooo'."""
    return _HELD_DOWN.sub(r"\1\1\1", text)


def _closed(text: str) -> str:
    """Chat often types only one bracket of a pair."""
    opened = sum(map(text.count, "(（")) - sum(map(text.count, ")）"))
    if opened < 0:
        return text.rstrip(")）")
    return text + ("）" if "（" in text else ")") * opened


def undecorated(text: str) -> str:
    """'[doge] 空 投 外 卖 哈哈哈哈' → '空投外卖'."""
    words = " ".join(EMOTE.sub(" ", _CODES.sub(" ", text[:LONGEST])).split())
    words = _SAID_AGAIN.sub(r"\1", unstretched(words))
    words = _SPACED_OUT.sub("", _TRAILING.sub("", _LEADING.sub("", words)))
    words = _closed(words)
    repeated = _ALL_SAID_AGAIN.fullmatch(words)
    return repeated[1] if repeated else words
