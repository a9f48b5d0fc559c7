"""BililiveRecorder: ROOM-NAME/录制-ROOM-yyyyMMdd-HHmmss-fff-TITLE."""

NAME = (
    r"(?:\d+-(?P<streamer>[^/]+)/)?"
    r"录制-(?P<room>\d+)-(?P<time>\d{8}-\d{6}(?:-\d{3}\b)?)-?(?P<title>[^/]*)"
)
CHAT = ".xml"
HEADER = {
    field: rf'<BililiveRecorderRecordInfo\b[^<]*?\s{attribute}="([^"]*)"'
    for field, attribute in {
        "room": "roomid",
        "streamer": "name",
        "title": "title",
        "time": "start_time",
    }.items()
}
