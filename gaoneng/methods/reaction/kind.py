"""Telling danmaku on a finished video from live chat, whose reactions come later."""

import math

import numpy as np

from gaoneng.text.phrase_flags import MEANINGS, flag_of
from gaoneng.timeline.crowds import share_in
from gaoneng.timeline.greetings import LAST_WORDS
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

LAGS = {"film": 8, "live": 15}  # seconds from a moment to the height of its reaction
LONGEST_CLIPS = {"film": 90, "live": 300}  # seconds; a story told on a stream takes minutes
LONGER_THAN_A_FILM = 3.5 * 3600
SIGN_OFF_SHARE = 0.15  # of the last comments; people say goodbye to a streamer, seldom to a film


def kind_of(video: Video) -> str:
    """From the comments alone, so that every format of one video gives one answer."""
    film, live = (int(np.count_nonzero(video.phrase_flags & MEANINGS[kind])) for kind in LAGS)
    seconds = sum(span.length for span in video.audience.present)
    evidence = math.log((live + 2) / (film + 2)) + 1.5 * (seconds > LONGER_THAN_A_FILM)
    end, goodbye = video.audience.present[-1].end, flag_of("goodbye", "applause")
    evidence += 1.5 * (share_in(video, Span(end - LAST_WORDS, end), goodbye) > SIGN_OFF_SHARE)
    return "live" if evidence > 0.3 else "film"
