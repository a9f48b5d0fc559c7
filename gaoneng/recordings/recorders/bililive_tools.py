"""biliLive-tools: PLATFORM/OWNER/YYYY-MM-DD HH-MM-SS TITLE, and -PART000 on if it is split."""

from gaoneng.recordings.recorders import blrec

NAME = (
    r"(?:(?P<streamer>[^/]+)/)?(?P<time>\d{4}-\d\d-\d\d \d\d-\d\d-\d\d(?:-\d{3})?) ?"
    r"(?P<title>[^/]*?)(?:-PART(?P<number>\d{1,4}))?"
)
CHAT = ".xml"
HEADER = blrec.HEADER | {"time": "<video_start_time>([^<]*)"}
