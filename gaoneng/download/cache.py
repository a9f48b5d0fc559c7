"""What has been downloaded, and where it lies, so that nothing is downloaded twice.

    links/HASH.json         what a link led to: other links, or a part's key
    KEY/record.json         a part's Record
    KEY/NAME.danmaku.xml    its comments, and its video too unless that was asked for elsewhere

All of it may be deleted at any time; a file that cannot be read counts as absent.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from yt_dlp.utils import LockingUnsupportedError, locked_file

from gaoneng.comments.formats.bilibili_xml import SIGNED_OUT
from gaoneng.download.links import Link, parse_link
from gaoneng.download.retry import pause
from gaoneng.errors import GaonengError
from gaoneng.files import write_text
from gaoneng.progress import Progress

RECORD_VERSION = 2
"""Version 1 took any login for a good one, and niconico's English comments for all of them."""


@dataclass
class Record:
    name: str
    """The stem of the part's files."""
    duration: float | None
    comments: str = ""
    """The name of its comments file."""
    comments_whole: bool = False
    comments_signed_in: bool = False
    caveat: str = ""
    """What the comments are known to lack, as the rest of a sentence about their file."""
    digests: list[str] = field(default_factory=list)
    """Of each version of the comments, to tell a copy that the user has edited."""
    videos: dict[str, int] = field(default_factory=dict)
    """The size of each copy of the video, by path."""
    video_size: int = 0
    """Of the best version so far."""
    video_signed_in: bool = False
    height: int = 0
    version: int = RECORD_VERSION

    def video_files(self) -> list[Path]:
        """The copies of the best version that are still there."""
        best = (Path(path) for path, size in self.videos.items() if size == self.video_size)
        return [path for path in best if self.wrote(path)]

    def wrote(self, path: Path) -> bool:
        """Whether `path` is a copy of any version, as it was left."""
        return path.is_file() and self.videos.get(str(path.absolute())) == path.stat().st_size

    def add_video(self, path: Path) -> None:
        self.video_size = self.videos[str(path.absolute())] = path.stat().st_size


class DownloadCache:
    def __init__(self, root: Path) -> None:
        self.root = root

    def target(self, link: Link) -> str | list[Link] | None:
        """What `link` led to last time: a part's key, or other links."""
        try:
            saved = json.loads(self._link_file(link).read_bytes())
            return (
                saved if isinstance(saved, str) else [parse_link(str(url)) for url in saved] or None
            )
        except OSError, ValueError, TypeError, GaonengError:
            return None

    def remember(self, link: Link, target: str | list[Link]) -> None:
        saved = target if isinstance(target, str) else [each.url for each in target]
        write_text(self._link_file(link), json.dumps(saved))

    def record(self, key: str) -> Record | None:
        try:
            saved = json.loads((self.root / key / "record.json").read_bytes())
            record = Record(**{"version": 1} | saved)
        except OSError, ValueError, TypeError:
            return None
        if record.version == 1:
            record.comments_whole &= not key.startswith("niconico")
            record.caveat = SIGNED_OUT * (key.startswith("bili") and not record.comments_signed_in)
            record.comments_signed_in = record.video_signed_in = False
            record.version = RECORD_VERSION
        return record

    def save(self, key: str, record: Record) -> None:
        write_text(self.root / key / "record.json", json.dumps(asdict(record)))

    @contextmanager
    def holding(self, key: str, progress: Progress) -> Iterator[None]:
        """Keep other processes off a part. The system frees the lock of one that is killed."""
        (self.root / key).mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            while True:
                try:
                    held.enter_context(locked_file(self.root / key / "lock", "a", block=False))
                    break
                except LockingUnsupportedError:
                    break
                except BlockingIOError:
                    pause(0.5, progress, "Waiting for another download of the same video")
            yield

    def _link_file(self, link: Link) -> Path:
        return self.root / "links" / f"{hashlib.sha256(link.url.encode()).hexdigest()[:32]}.json"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
