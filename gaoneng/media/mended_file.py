"""A video file, opened so that its time runs straight whatever its timestamps do."""

from contextlib import ExitStack
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from gaoneng.media.container import MediaFile, UnseenJump
from gaoneng.media.scan import scan_of
from gaoneng.media.track import Track


class MendedFile(ExitStack):
    """Its `sources` play one after another. There is one, unless files were put end to end."""

    def __init__(self, path: Path, *, thorough: bool = False) -> None:
        super().__init__()
        self.path = path
        try:
            try:
                self._open(thorough)
            except UnseenJump:
                self._open(thorough=True)
        except BaseException:
            self.close()
            raise

    @cached_property
    def tracks(self) -> list[tuple[float, Track]]:
        """Each source's picture, with the time at which it starts."""
        return list(zip(self._starts, map(Track, self.sources), strict=True))

    @property
    def leaps(self) -> tuple[tuple[float, float], ...]:
        """Each hole that was closed: the time at which it was, and its length."""
        return tuple(
            (round(start + at, 3), round(seconds, 3))
            for source, start in zip(self.sources, self._starts, strict=True)
            for at, seconds in (source.section.leaps if source.section else ())
        )

    def _open(self, thorough: bool) -> None:
        plain = self.enter_context(MediaFile(self.path))
        scan = scan_of(plain, thorough=thorough)
        mended = [self.enter_context(MediaFile(self.path, section)) for section in scan.sections]
        self.sources = mended or [plain]
        lengths = (source.duration for source in self.sources)
        *self._starts, self.duration = (round(at, 6) for at in accumulate(lengths, initial=0.0))
        note = f"{self.path}: {'; '.join(scan.mended)}. It is read as one unbroken recording"
        self.notes = (note,) if scan.mended else ()
