"""bili-shadowreplay: PLATFORM/ROOM/UNIX_MS/danmu.txt, among HLS segments that are not read."""

NAME = r"(?:(?P<room>[^/]+)/)?(?P<time>\d{13})/danmu"
CHAT = ".txt"
