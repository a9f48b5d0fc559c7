"""DDTV: ROOM_NAME/YYYY_MM_DD/DATE_TIME_TITLE, then _original or _fix, or for chat _1, _2 and on."""

NAME = (
    r"(?:(?P<room>\d+)_(?P<streamer>[^/]+)/(?:\d{4}_\d\d_\d\d/)?)?"
    r"(?P<time>\d{4}[_-]?\d\d[_-]?\d\d_\d\d[_-]?\d\d[_-]?\d\d)_(?P<title>[^/]*?)"
    r"_(?:original|fix|(?P<number>\d{1,3}))"
)
CHAT = (".xml", "_弹幕.csv")
