"""How long comments trail their cause."""

from collections.abc import Iterable

import numpy as np

from gaoneng.timeline.example import POS, UNKNOWN, Example

LONGEST_LAG = 40


def labelled_lag(examples: Iterable[Example]) -> int:
    """The delay, in seconds, at which the comment rate agrees best with the labels."""
    agreement = np.zeros(LONGEST_LAG + 1)
    for example in examples:
        marks = example.second_marks()
        known = marks != UNKNOWN
        if not known.any():
            continue
        truth = np.where(known, (marks == POS) - np.mean(marks[known] == POS), 0)
        rate = np.sqrt(example.video.each_second())
        rate = np.append(rate - rate.mean(), np.zeros(LONGEST_LAG))
        if size := np.linalg.norm(truth) * np.linalg.norm(rate):
            agreement += np.correlate(rate, truth) / size
    return int(agreement.argmax())
