"""DouyinLiveRecorder: NAME_YYYY-MM-DD_HH-MM-SS, and _000 on if it is split. It saves no chat."""

NAME = r"(?P<streamer>[^/]+)_(?P<time>\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d)(?:_(?P<number>\d{3}))?"
CHAT = ()
