"""What the tests of downloading share."""

from pathlib import Path

import av

from gaoneng.comments import read_comments
from gaoneng.progress import Progress

MERGED = ["第一", "前方高能", "前方高能", "只在XML里", "完结撒花"]
SEGMENTS, SAMPLE, PICTURE = r"seg\.so", r"comment\.bilibili", "/picture/"


class Told(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def texts(download):
    return read_comments(download.comments).texts


def streams(video):
    with av.open(video) as container:
        return [stream.codec_context.name for stream in container.streams]


def files_here():
    return sorted(path.name for path in Path().iterdir())


def cookie_file(*more_lines):
    path = Path("../cookies.txt")
    lines = ["#HttpOnly_.bilibili.com\tTRUE\t/\tFALSE\t0\tSESSDATA\tsecret%2C1", *more_lines]
    path.write_text("\n".join(lines), "utf-8")
    return path
