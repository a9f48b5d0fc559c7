"""Telling danmaku on a finished video from live chat, whose reactions come later."""

import math

import numpy as np

from gaoneng.text.meanings import MEANINGS
from gaoneng.timeline.video import Video

LAGS = {"film": 8, "live": 15}  # seconds from a moment to the height of its reaction
LONGER_THAN_A_FILM = 3.5 * 3600


def kind_of(video: Video) -> str:
    """From the comments alone, so that every format of one video gives one answer."""
    film, live = (int(np.count_nonzero(video.meanings & MEANINGS[kind])) for kind in LAGS)
    evidence = math.log((live + 2) / (film + 2)) + 1.5 * (video.seconds > LONGER_THAN_A_FILM)
    return "live" if evidence > 0.3 else "film"
