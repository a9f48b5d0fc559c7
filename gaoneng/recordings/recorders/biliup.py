"""biliup: NAMEYYYY-MM-DDTHH_MM_SS, with _1 or _2 added if that name is taken."""

NAME = (
    r"(?P<streamer>[^/]*?)[ _-]?(?P<time>\d{4}-\d\d-\d\dT\d\d_\d\d_\d\d)"
    r"(?:_(?P<number>\d{1,4})|(?P<title>[^/]*))"
)
CHAT = ".xml"
