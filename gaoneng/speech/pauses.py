"""Telling speech from pauses, with Silero's voice activity detector."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gaoneng.media.listening import RATE, Sound
from gaoneng.timeline.spans import Span, merge_spans

FRAME, CONTEXT = 512, 64  # samples, as the model takes them
FRAME_SECONDS = FRAME / RATE
# A voice must be this likely for an utterance to begin, and it then lasts while it is that likely.
BEGINS, LASTS = 0.5, 0.25
SETTLING = 9  # frames; at first, the model takes any sound for the start of a voice
SHORTEST_PAUSE = 0.12  # seconds
USUAL_LEVEL, MOST_GAIN = 0.05, 30  # the model misses a very quiet voice


@cache
def _detector() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 3
    model = Path(__file__).with_name("silero_vad.onnx").read_bytes()
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def utterances(sound: Sound, start: float = 0) -> list[Span]:
    """Where someone speaks, in a sound that begins at `start` seconds."""
    if len(sound) < FRAME or not (level := float(sound.std())):
        return []
    gained = sound * np.float32(min(max(USUAL_LEVEL / level, 1), MOST_GAIN))
    padded = np.pad(gained, (CONTEXT, -len(sound) % FRAME))
    frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME + CONTEXT)[::FRAME]
    state = np.zeros((1, 1, 128), np.float32)
    chances = _detector().run(None, {"input": frames.copy(), "h": state, "c": state})[0]
    runs = np.flatnonzero(np.diff(chances >= LASTS, prepend=False, append=False)).reshape(-1, 2)
    voiced = (
        Span(start + first * FRAME_SECONDS, start + min(end * FRAME, len(sound)) / RATE)
        for first, end in runs.tolist()
        if chances[first:end].max() >= BEGINS and end > SETTLING
    )
    return merge_spans(voiced, SHORTEST_PAUSE)


def pauses(spoken: list[Span], within: Span) -> list[Span]:
    """The time between utterances, and before and after them."""
    edges = [within.start, *(time for span in spoken for time in span), within.end]
    return [
        Span(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > FRAME_SECONDS
    ]


def quietest(sound: Sound, start: float, within: Span) -> float:
    """The middle of the quietest tenth of a second: between two words, if there is no pause."""
    first, size = max(round((within.start - start) * RATE), 0), RATE // 10
    energy = np.cumsum(
        np.square(sound[first : round((within.end - start) * RATE)], dtype=np.float64)
    )
    if len(energy) <= size:
        return within.start
    return start + (first + int((energy[size:] - energy[:-size]).argmin()) + size / 2) / RATE
