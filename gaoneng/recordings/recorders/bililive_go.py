"""bililive-go: PLATFORM/HOST/[YYYY-MM-DD HH-MM-SS][HOST][TITLE]."""

NAME = (
    r"\[(?P<time>\d{4}-\d\d-\d\d \d\d-\d\d-\d\d)\]\[(?P<streamer>[^/]*?)\]\[(?P<title>[^/]*)\]"
    r"(?:_PART(?P<number>\d{1,4})|[^/\]]*)"
)
CHAT = (".ass", ".xml")
