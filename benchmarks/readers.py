"""Each reader on a small real file and a large generated one, beside a peer where there is one.

A peer only parses: it makes no columns, sorts nothing and survives no damage.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import apart, print_table, time_call, time_command
from gaoneng.comments import read_comments
from tests.comments.crowd import SHAPES
from tests.comments.samples import WRITERS
from tests.shared import DATA

OURS = "from gaoneng.comments import read_comments; read_comments(path)"
PEERS = {
    "lxml": "from lxml import etree; [(e.items(), e.text) for e in etree.parse(path).iter()]",
    "orjson": "import orjson; orjson.loads(path.read_bytes())",
    "orjson lines": "import orjson; [orjson.loads(line) for line in path.open('rb')]",
    "pysubs2": "import pysubs2; pysubs2.load(path, format_='ass')",
    "csv": "import csv; list(csv.reader(path.open(encoding='utf-8')))",
}
CASES = {
    "bilibili XML": ("formats/recorder-xml/bililiverecorder-5h.xml", "lxml"),
    "protobuf": ("formats/bilibili-protobuf/745913430-1.pb", None),
    "ASS": ("formats/ass/danmaku2ass-5h.ass", "pysubs2"),
    "study JSON": ("sets/chow/data/破壞之王.json", "orjson"),
    "dandanplay": ("formats/dandanplay-json/commentMock.json", "orjson"),
    "niconico XML": ("formats/niconico-xml/sm23726371.xml", "lxml"),
    "niconico legacy": ("formats/niconico-json/legacy-api.json", "orjson"),
    "niconico v1": ("formats/niconico-json/v1-api.json", "orjson"),
    "YouTube": ("formats/youtube-live-chat/a.live_chat.json", "orjson lines"),
    "TwitchDownloader": ("formats/twitchdownloader-json/2669935805.json", "orjson"),
    "chat-downloader": ("formats/chat-downloader-json/youtube-current.json", "orjson"),
    "CSV": ("formats/csv/no-header.csv", "csv"),
    "bilibili segment": ("faults/bilibili-segment.json", "orjson"),
    "twitch text": ("faults/twitch-text-log.txt", None),
    "xml children": ("", "lxml"),
    "workbook": ("", None),
}


def generate(name: str, path: Path, size: int) -> None:
    """Unsorted comments whose texts and senders hardly repeat: the worst case for memory."""
    chance = random.Random(0)
    rows = (
        (chance.randrange(3_600_000) / 100, f"前方高能{n}", f"{chance.getrandbits(32):08x}")
        for n in range(size)
    )
    written = WRITERS[name](rows) if name in WRITERS else SHAPES[name](list(rows))
    path.write_bytes(written.encode() if isinstance(written, str) else written)


def process_cost(code: str, path: Path) -> str:
    program = f"import sys, pathlib; path = pathlib.Path(sys.argv[1]); {code}"
    return str(time_command([sys.executable, "-c", program, path], runs=1))


def call_costs(real: Path, peer: str | None) -> tuple[str, str]:
    if not real.is_file():
        return "", ""
    ours = f"{len(read_comments(real)):,} in {time_call(partial(read_comments, real)) * 1e3:.1f} ms"
    if peer is None:
        return ours, ""
    code = compile(PEERS[peer], peer, "exec")
    return ours, f"{time_call(partial(exec, code, {'path': real})) * 1e3:.1f} ms"


def rows(large: Path, size: int) -> Iterator[list[str]]:
    for name, (sample, peer) in CASES.items():
        ours, theirs = apart(call_costs, DATA / sample, peer)
        generate(name, large, size)
        theirs_large = process_cost(PEERS[peer], large) if peer else ""
        yield [name, ours, process_cost(OURS, large), peer or "", theirs, theirs_large]


def main() -> None:
    size = 1_000_000
    large = f"{size:,} comments, whole process"
    with tempfile.TemporaryDirectory() as folder:
        header = ["format", "real file", large, "peer", "peer: real file", "peer: large file"]
        print_table(header, rows(Path(folder, "large"), size))
