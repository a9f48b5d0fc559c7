"""blrec: ROOM - NAME/blive_ROOM_YYYY-MM-DD-HHMMSS."""

NAME = r"(?:\d+ - (?P<streamer>[^/]+)/)?blive_(?P<room>\d+)_(?P<time>\d{4}-\d\d-\d\d-\d{6})[^/]*"
CHAT = (".xml", ".jsonl")
HEADER = {
    "room": "<room_id>([^<]*)",
    "streamer": "<user_name>([^<]*)",
    "title": "<room_title>([^<]*)",
    "time": "<record_start_time>([^<]*)",
    "live_start": "<live_start_time>([^<]*)",
}
