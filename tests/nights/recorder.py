"""A recorder's folder, as BililiveRecorder leaves it. Each frame shows its second of the night."""

from datetime import datetime, timedelta
from itertools import pairwise
from random import Random
from xml.sax.saxutils import escape

from tests.reel.videos import BITS, X264, make_video, numbers_of

EVENING = datetime(2024, 3, 1, 23, 50)
LINES = ["猫跳上了屋顶", "我养你啊", "面条飞起来了", "假发掉了", "大鹅来了", "奖杯没了"]
SECONDS, BURSTS = 900, (100, 290, 500, 780)


def chat(seed=0, seconds=SECONDS, bursts=BURSTS):
    """(time, text, sender) rows."""
    random = Random(seed)
    rows = [
        (
            random.uniform(0, seconds - 1),
            "".join(chr(random.randrange(0x5000, 0x5800)) for _ in range(5)),
        )
        for _ in range(seconds // 2)
    ]
    for at, line in zip(bursts, random.sample(LINES, len(bursts)), strict=True):
        said = [line, line, "哈哈哈哈", "笑死我了", "23333", "名场面"]
        rows += [(at + random.triangular(0, 16, 4), random.choice(said)) for _ in range(70)]
    return sorted((round(time, 3), text, f"{seed}{n}") for n, (time, text) in enumerate(rows))


def write_part(folder, start, rows, seconds=None, first=0, title="夜话"):
    """The comments file. With `seconds` it has a video beside it, and with no `rows` only that."""
    folder = folder / "42-小夜"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"录制-42-{start:%Y%m%d-%H%M%S}-000-{title}.xml"
    if seconds:
        options = f"{X264} -preset ultrafast -g 10"
        make_video(path.with_suffix(".flv"), seconds, options, fps=1, first=first, sound=None)
    if rows is not None:
        header = f'roomid="42" name="小夜" title="{title}" start_time="{start.isoformat()}+08:00"'
        records = "".join(
            f'<d p="{time:.3f},1,25,16777215,0,0,{sender},0">{escape(text)}</d>\n'
            for time, text, sender in rows
        )
        path.write_text(f"<i>\n<BililiveRecorderRecordInfo {header} />\n{records}</i>", "utf-8")
    return path


def write_night(folder, rows, bounds=(0, 300, 600, SECONDS), start=EVENING, pause=300):
    """A part between each two bounds, with a pause after each. Returns the comment files."""
    return [
        write_part(
            folder,
            start + timedelta(seconds=first + place * pause),
            [(time - first, *rest) for time, *rest in rows if first <= time < end],
            end - first,
            first,
        )
        for place, (first, end) in enumerate(pairwise(bounds))
    ]


def write_stub(folder, start):
    """What a failed reconnection leaves: an FLV header, and an empty file."""
    path = write_part(folder, start, None)
    path.touch()
    path.with_suffix(".flv").write_bytes(b"FLV\x01\x05\0\0\0\x09\0\0\0\0")


def shows(reel, spans):
    """Whether a reel is exactly the frames of these seconds."""
    wanted = [
        n % (1 << BITS) for start, end in sorted(spans) for n in range(round(start), round(end))
    ]
    return numbers_of(reel) == wanted
