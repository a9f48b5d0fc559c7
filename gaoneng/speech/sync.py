"""Lining comments up with the speech, piece by piece, by what viewers quote.

Each cue is a small witness. If an offset is right, a comment that shares its rare words is likelier
to come soon after it than at any other time. The logarithms of those likelihood ratios add up over
the cues, and the best path through a few candidate offsets pays a price for each jump.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import Floats, changes
from gaoneng.speech.echoes import Echoes, find_echoes
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.part import SyncPiece

# A response is the chance of an echo at each second from -REACH to REACH after a cue.
REACH = 60
_SECONDS = np.arange(-REACH, REACH + 1)
WINDOWS = (300, 1200, np.inf)  # seconds of speech in which a candidate may stand out
MOST_CANDIDATES = 120
JUMP = 8.0  # the price of a jump, to which the logarithm of its size is added
CLEAR = 20.0  # the least score of a path that is believed
ECHO_REACH = 18  # seconds either side of its peak, which leaves out what the streamer read aloud
SILENCE = 15  # seconds
FIRST_ECHO = 2  # seconds from a cue's start to the earliest comments on it
ALREADY_RIGHT = 3  # seconds


def _bell(centre: float, width: float) -> Floats:
    curve: Floats = np.exp(-0.5 * ((_SECONDS - centre) / width) ** 2)
    return curve / float(curve.sum())


# Danmaku are stamped with the video's time, so they come at once. Live chat trails by a varying
# time, and a streamer also reads out what was typed some time before.
RESPONSES = (
    0.8 * _bell(0, 1.7) + 0.2 * _bell(3, 6),
    0.6 * _bell(0, 6) + 0.2 * _bell(14, 12) + 0.2 * _bell(-37, 8),
)


class _Evidence:
    """Each cue's log likelihood ratio for each second of delay: its loss, plus any gain there."""

    def __init__(self, echoes: Echoes, cue_times: Floats, response: Floats) -> None:
        self.echoes, self.response = echoes, response
        self._least = int(echoes.delays.min()) - REACH - 1
        self.size = int(echoes.delays.max()) + REACH + 2 - self._least
        used = np.flatnonzero(response > 1e-3)
        cues, firsts, places = np.unique(echoes.cues, return_index=True, return_inverse=True)
        self.times, trust = cue_times[cues], echoes.trust[firsts]
        keys = places * self.size + np.rint(echoes.delays).astype(np.intp) - self._least
        keys, which = np.unique((keys[:, None] - _SECONDS[used]).ravel(), return_inverse=True)
        ratios = np.bincount(which, np.outer(echoes.shares / echoes.rates, response[used]).ravel())
        self.cues, self.columns = np.divmod(keys, self.size)
        self.gains = np.log1p(ratios * (trust / (1 - trust))[self.cues])
        commented = cue_times[echoes.cues] + echoes.delays
        self._commented = np.array([[commented.min()], [commented.max()]])
        self.losses = np.log1p(-trust)

    def delay(self, column: int) -> int:
        return column + self._least

    def _lost(self, first: int, end: int) -> Floats:
        """For each delay, the losses of those cues that it puts where there are comments."""
        delays = np.arange(self.size) + self._least
        times, sums = self.times[first:end], np.cumsum([0.0, *self.losses[first:end]])
        lost: Floats = np.diff(sums[np.searchsorted(times, self._commented - delays)], axis=0)[0]
        return lost

    def sum(self, first: int, end: int) -> Floats:
        """For each delay, over these cues."""
        rows = slice(*np.searchsorted(self.cues, [first, end]))
        return self._lost(first, end) + np.bincount(self.columns[rows], self.gains[rows], self.size)

    def at(self, columns: NDArray[np.intp]) -> Floats:
        """A row for each cue, and a column for each of these delays, which are in order."""
        rows = np.flatnonzero(np.isin(self.columns, columns))
        (start,), (end,) = self._commented
        landing = self.times[:, None] + columns + self._least
        table: Floats = self.losses[:, None] * ((landing >= start) & (landing < end))
        table[self.cues[rows], np.searchsorted(columns, self.columns[rows])] += self.gains[rows]
        return table


class _Path(NamedTuple):
    evidence: _Evidence
    bounds: list[int]
    """Each piece's first cue, and then the end of the last."""
    columns: list[int]
    score: float
    gains: Floats
    """Of each cue."""


def _candidates(evidence: _Evidence) -> NDArray[np.intp]:
    found: dict[int, float] = {}
    times = evidence.times
    for window in WINDOWS:
        window = min(window, 2 * np.ptp(times) + 1)
        for start in np.arange(times[0] - window / 2, times[-1], window / 2):
            sums = evidence.sum(*np.searchsorted(times, [start, start + window]))
            for _ in range(2):
                best = int(sums.argmax())
                found[best] = max(found.get(best, -np.inf), sums[best])
                sums[max(best - 10, 0) : best + 10] = -np.inf
    return np.sort(sorted(found, key=lambda column: -found[column])[:MOST_CANDIDATES])


def _best_path(evidence: _Evidence) -> _Path:
    """Viterbi's algorithm. Each piece's delay is then settled by its own cues alone."""
    columns = _candidates(evidence)
    table = evidence.at(columns)
    distances = np.abs(columns[:, None] - columns)
    prices = (JUMP + np.log1p(distances / 10)) * (distances > 0)
    scores, came_from = np.zeros(len(columns)), []
    for gains in table:
        options = scores - prices
        came_from.append(options.argmax(1))
        scores = options.max(1) + gains
    states = [scores.argmax()]
    for origins in came_from[:0:-1]:
        states.append(origins[states[-1]])
    path = np.array(states[::-1])
    bounds = [*np.flatnonzero(changes(path)).tolist(), len(path)]
    settled = []
    for first, end in pairwise(bounds):
        low = max(columns[path[first]] - 10, 0)
        settled.append(int(low + evidence.sum(first, end)[low : low + 21].argmax()))
    return _Path(evidence, bounds, settled, float(scores.max()), table[np.arange(len(path)), path])


def _lags(path: _Path) -> tuple[Floats, Floats]:
    """How long after its piece's delay each echo within reach came, and how sure it is."""
    evidence, echoes = path.evidence, path.evidence.echoes
    delays = np.repeat(list(map(evidence.delay, path.columns)), np.diff(path.bounds))
    lags = echoes.delays - delays[np.unique(echoes.cues, return_inverse=True)[1]]
    near = np.abs(lags) < REACH
    return lags[near], (echoes.shares * echoes.trust)[near]


def _own_response(path: _Path) -> Floats:
    """Halfway between the assumed response and the one that this audience shows."""
    lags, weights = _lags(path)
    counts = np.bincount(np.rint(lags).astype(np.intp) + REACH, weights, len(_SECONDS))
    seen = np.convolve(counts, _bell(0, 2), "same")
    response: Floats = (path.evidence.response + seen / seen.sum()) / 2
    return response


def _zero(path: _Path) -> float:
    """When cues start, from a piece's delay. The more its echoes spread, the longer they trail."""
    lags, weights = _lags(path)
    near = np.abs(lags) < ECHO_REACH
    early, middle = np.quantile(
        lags[near], [0.25, 0.5], weights=weights[near], method="inverted_cdf"
    )
    return float(middle - 2 * (middle - early) - FIRST_ECHO)


def _pieces(path: _Path, times: Floats) -> list[SyncPiece]:
    zero, cues = _zero(path), path.evidence.times
    pieces: list[SyncPiece] = []
    strength = 0.0
    for (first, end), column in zip(pairwise(path.bounds), path.columns, strict=True):
        delay = round(path.evidence.delay(column) + zero)
        offset = -delay * (abs(delay) > ALREADY_RIGHT)
        telling = first + np.flatnonzero(path.gains[first:end] > 0)
        start, stop = (
            cues[telling[[0, -1]] if len(telling) else [first, end - 1]] + delay
        ).tolist()
        gain = float(path.gains[first:end].sum())
        # Comments cannot answer two stretches of speech, so of two such pieces one is chance.
        if pieces and (start + stop) / 2 < pieces[-1].end:
            if gain < strength:
                continue
            pieces.pop()
        strength = gain
        if pieces and abs(pieces[-1].offset - offset) <= ALREADY_RIGHT:
            pieces[-1] = pieces[-1]._replace(end=stop)
        else:
            pieces.append(SyncPiece(start, stop, float(offset)))
    for place in range(1, len(pieces)):
        pieces[place - 1 : place + 1] = _meeting(pieces[place - 1], pieces[place], times)
    return [piece for piece in pieces if piece.start < piece.end]


def _meeting(one: SyncPiece, following: SyncPiece, times: Floats) -> list[SyncPiece]:
    """Stretch two pieces, which end at their evidence, as far as the picture lets them.

    Where footage is missing, so much of the comments belongs to neither.
    """
    missing = max(one.offset - following.offset, 0)
    middle = (one.end + following.start) / 2
    # A recorder that drops out often leaves a silence in the comments too.
    rows = np.searchsorted(times, sorted([one.end - REACH, following.start + REACH]))
    near = times[max(rows[0] - 1, 0) : rows[1] + 1]
    if missing > SILENCE and len(gaps := np.diff(near)) and gaps.max() > 0.8 * missing:
        middle = near[gaps.argmax()] + gaps.max() / 2
    end = max(round(middle - missing / 2), one.start)
    return [one._replace(end=float(end)), following._replace(start=float(end + missing))]


def line_up(speech: Speech, times: Floats, folded: Sequence[str]) -> list[SyncPiece]:
    """In order; none unless the evidence is clear. `times` and `folded` are the comments'.

    The first piece starts, and the last ends, at its evidence.
    """
    echoes = find_echoes(speech.times, speech.texts, times, folded)
    if not len(echoes.cues):
        return []
    paths = (_best_path(_Evidence(echoes, speech.times, each)) for each in RESPONSES)
    path = max(paths, key=lambda path: path.score)
    if path.score < CLEAR:
        return []
    # Now that the two are known to belong together, a shared word is less likely to be chance.
    echoes = echoes._replace(trust=2 * echoes.trust / (1 + echoes.trust))
    return _pieces(_best_path(_Evidence(echoes, speech.times, _own_response(path))), times)
