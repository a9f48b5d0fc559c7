"""Recorders that write a night as the real ones do, but as fast as they are told to."""

from datetime import timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from tests.nights.recorder import EVENING, chat
from tests.reel.videos import X264, ffmpeg, make_video

PART, PARTS, DROPOUT = 300, 3, 40  # seconds
BURSTS = (170, 400, 520, 760)
SHANGHAI = 8 * 3600


@cache
def picture(part, suffix=".flv"):
    """Each frame shows its second of the night."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "part.flv")
        options = f"{X264} -preset ultrafast -g 10 -flvflags no_duration_filesize"
        make_video(path, PART, options, fps=1, first=part * PART, sound=None)
        if suffix != ".flv":
            ffmpeg("-i", path, "-c copy", path := path.with_suffix(suffix))
        return path.read_bytes()


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


class Recorder:
    """Its stream drops after the first part, and it crashes in the second."""

    def __init__(self, top, seed=0, start=EVENING):
        self.top, self.rows, self.start = top, chat(seed, PART * PARTS, BURSTS), start
        self.reached = 0
        self._open(0)

    def record(self, until):
        """Write up to this second of the night."""
        while self.reached < min(until, PART * PARTS):
            part, first = divmod(self.reached, PART)
            last = min(until - part * PART, PART)
            whole = picture(part)
            append(self.video, whole[len(whole) * first // PART : len(whole) * last // PART])
            for time, text, sender in self.rows:
                if first <= (time := time - part * PART) < last:
                    self.unwritten.append(self.element(time, text, sender).encode())
                    self.flush()
            self.reached = part * PART + last
            if last == PART:
                if part == 1:
                    append(self.chat, b"".join(self.unwritten)[:-9] + b"\0" * 30)
                else:
                    append(self.chat, b"".join(self.unwritten) + b"</i>\n")
                    self.close(part)
                if part + 1 < PARTS:
                    self._open(part + 1)

    def _open(self, part):
        self.began = self.start + timedelta(seconds=part * (PART + DROPOUT))
        self.video, self.chat, header = self.files(self.began)
        self.chat.parent.mkdir(parents=True, exist_ok=True)
        self.chat.write_bytes(f'<?xml version="1.0" encoding="utf-8"?>\n<i>\n{header}'.encode())
        self.video.touch()
        self.unwritten = []

    def sent(self, time):
        return (self.began - type(self.began)(1970, 1, 1)).total_seconds() - SHANGHAI + time

    def element(self, time, text, sender):
        p = f"{time:.3f},1,25,16777215,{int(1000 * self.sent(time))},0,{sender},0"
        return f'  <d p="{p}" user="u{sender}">{escape(text)}</d>\n'

    def flush(self):
        if len(self.unwritten) > 20:
            append(self.chat, b"".join(self.unwritten))
            self.unwritten = []

    def close(self, part):
        pass


class BililiveRecorder(Recorder):
    def files(self, began):
        video = self.top / "42-小夜" / f"录制-42-{began:%Y%m%d-%H%M%S}-000-夜话.flv"
        if self.reached == PART:  # a reconnection that failed
            stub = video.with_stem(
                f"录制-42-{began - timedelta(seconds=20):%Y%m%d-%H%M%S}-000-夜话"
            )
            stub.write_bytes(b"FLV\x01\x05\0\0\0\x09\0\0\0\0")
            stub.with_suffix(".xml").touch()
        fields = f'roomid="42" name="小夜" title="夜话" start_time="{began.isoformat()}+08:00"'
        return video, video.with_suffix(".xml"), f"<BililiveRecorderRecordInfo {fields} />\n"


class Blrec(Recorder):
    """It flushes in the middle of a character, and remuxes each part."""

    def files(self, began):
        video = self.top / "77 - 阿七" / f"blive_77_{began:%Y-%m-%d-%H%M%S}.flv"
        header = (
            "<metadata><recorder>blrec</recorder><user_name>阿七</user_name><room_id>77</room_id>"
            f"<live_start_time>{self.start.isoformat()}+08:00</live_start_time>"
            f"<record_start_time>{began.isoformat()}+08:00</record_start_time></metadata>\n"
        )
        return video, video.with_suffix(".xml"), header

    def flush(self):
        if len(held := b"".join(self.unwritten)) > 2048:
            append(self.chat, held[:2048])
            self.unwritten = [held[2048:]]

    def close(self, part):
        self.video.with_suffix(".mp4").write_bytes(picture(part, ".mp4"))
        self.video.unlink()


class Biliup(Recorder):
    """Its video ends in .part, and its chat has another name, until the part is finished."""

    def files(self, began):
        early = began - timedelta(seconds=2)
        video = self.top / f"老白{began:%Y-%m-%dT%H_%M_%S}.flv.part"
        return video, self.top / f"老白{early:%Y-%m-%dT%H_%M_%S}.xml", ""

    def element(self, time, text, sender):
        p = f"{time:.3f},1,25,16777215,{int(self.sent(time))},0,{sender},0"
        return f'<d p="{p}">{escape(text)}</d>\n'

    def close(self, part):
        finished = self.video.rename(self.video.with_suffix(""))
        self.chat.rename(finished.with_suffix(".xml"))
