"""One video's comments, held as columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

SCROLLING = 1
WHITE = 0xFFFFFF


@dataclass(frozen=True, eq=False)
class Comments:
    """Equally long columns, sorted by time. Build one with `Comments.of`."""

    times: NDArray[np.float64]
    """Seconds into the video."""
    texts: list[str]
    senders: list[str]
    """An id for each sender; empty where the file names none."""
    modes: NDArray[np.uint8]
    """As bilibili numbers them: 1 to 3 scrolling, 4 bottom, 5 top, 6 reverse."""
    colours: NDArray[np.uint32]
    ids: list[str]
    """The platform's id of each comment; empty where the file has none."""
    automatic: NDArray[np.bool_]
    """Whether the file itself marks the comment as a bot's, a notice or a lottery entry."""
    notes: tuple[str, ...] = ()
    """What the user should know about the file, such as what was skipped."""

    @classmethod
    def of(
        cls,
        times: ArrayLike,
        texts: list[str],
        senders: list[str] | None = None,
        *,
        modes: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        ids: list[str] | None = None,
        automatic: ArrayLike | None = None,
        notes: Sequence[str] = (),
    ) -> Comments:
        """Sort columns by time, filling those that are left out."""
        size = len(texts)
        unsorted = cls(
            np.asarray(times, np.float64),
            texts,
            senders or [""] * size,
            np.full(size, SCROLLING if modes is None else modes, np.uint8),
            np.full(size, WHITE if colours is None else colours, np.uint32),
            ids or [""] * size,
            np.full(size, False if automatic is None else automatic, np.bool_),
            tuple(notes),
        )
        if np.all(np.diff(unsorted.times) >= 0):
            return unsorted
        return unsorted.take(np.argsort(unsorted.times, kind="stable"))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: NDArray[np.intp]) -> Comments:
        """The comments at `rows`, which must leave them in time order."""
        listed = rows.tolist()
        return replace(
            self,
            times=self.times[rows],
            texts=[self.texts[row] for row in listed],
            senders=[self.senders[row] for row in listed],
            modes=self.modes[rows],
            colours=self.colours[rows],
            ids=[self.ids[row] for row in listed],
            automatic=self.automatic[rows],
        )

    def rows_between(self, start: float, end: float) -> slice:
        """Where the comments from `start` up to `end` seconds lie in the columns."""
        first, last = np.searchsorted(self.times, [start, end]).tolist()
        return slice(first, last)
