"""Overlapping windows of a video's time. A window is one document of the index."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaoneng.errors import GaonengError

LONGEST_WINDOW = 3600
MOST_OVERLAP = 60  # windows that cover one second


@dataclass(frozen=True)
class Windowing:
    """Windows `length` seconds long, one starting every `step` seconds."""

    length: int = 30
    step: int = 15

    def __post_init__(self) -> None:
        if not 1 <= self.step <= self.length <= min(LONGEST_WINDOW, self.step * MOST_OVERLAP):
            raise GaonengError(
                f"cannot make {self}: --window must be 1 to {LONGEST_WINDOW} seconds, and "
                f"--step no more than that and at least 1/{MOST_OVERLAP} of it"
            )

    def __str__(self) -> str:
        return f"{self.length} s windows every {self.step} s"

    def changed(self, length: int | None, step: int | None) -> Windowing:
        """With what the user gave. A new length alone keeps windows overlapping by half."""
        if length is None:
            return Windowing(self.length, self.step if step is None else step)
        if step is None:
            step = self.step if length == self.length else max(length // 2, 1)
        return Windowing(length, step)

    def count(self, seconds: int) -> int:
        return -(-seconds // self.step)

    def starts(self, seconds: int) -> NDArray[np.intp]:
        return np.arange(0, seconds, self.step)

    def rows(self, times: NDArray[np.float64], seconds: int) -> list[slice]:
        """Where each window's comments lie in sorted `times`."""
        starts = self.starts(seconds)
        firsts, lasts = np.searchsorted(times, [starts, starts + self.length]).tolist()
        return list(map(slice, firsts, lasts))

    def sums(self, each_second: NDArray[np.generic]) -> NDArray[np.float64]:
        running = np.append(0.0, np.cumsum(each_second, dtype=np.float64))
        starts = self.starts(len(each_second))
        sums: NDArray[np.float64] = (
            running.take(starts + self.length, mode="clip") - running[starts]
        )
        return sums

    def means(self, each_second: NDArray[np.generic]) -> NDArray[np.float64]:
        return self.sums(each_second) / self.sums(np.ones(len(each_second)))

    def spread(self, each_window: NDArray[np.float64], seconds: int) -> NDArray[np.float64]:
        """For each second, the mean over the windows that cover it."""
        second = np.arange(seconds)
        total, covering = np.zeros(seconds), np.zeros(seconds)
        for back in range(self.count(self.length)):
            window = second // self.step - back
            covers = (window >= 0) & (window * self.step + self.length > second)
            total += np.where(covers, each_window[window.clip(0)], 0)
            covering += covers
        return total / covering
