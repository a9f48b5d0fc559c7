"""Speech whose words and pauses are known: Piper's voices read the screenplays' plot summaries.

Piper is GPL, so it is run as a program: install piper-tts apart, and put `piper` on the PATH.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import av
import numpy as np

from gaoneng.media.listening import RATE, Sound
from gaoneng.timeline.cues import Cue
from tests.shared import DATA

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
)
SENTENCES_A_VOICE = 120
CACHE = Path(tempfile.gettempdir()) / "gaoneng-voices"


def sound_of(path: Path) -> Sound:
    with av.open(str(path)) as file:
        resampler = av.AudioResampler("flt", "mono", RATE)
        frames = [*file.decode(audio=0), None]
        return np.concatenate([f.to_ndarray()[0] for x in frames for f in resampler.resample(x)])


def sentences() -> list[str]:
    """Of 5 to 16 words, with no numbers, which could be written in more than one way."""
    summaries = sorted((DATA / "screenplays").glob("*/summary.txt"))
    lines = (line.strip() for path in summaries for line in path.read_text("utf-8").splitlines())
    plain = (line for line in lines if re.fullmatch(r"[A-Za-z ,']+\.", line))
    return [line for line in plain if 5 <= len(line.split()) <= 16]


def readings() -> Iterator[tuple[str, Sound]]:
    """Each sentence and its sound, with no silence around it."""
    from huggingface_hub import hf_hub_download

    for number, voice in enumerate(VOICES):
        texts = sentences()[number :: len(VOICES)][:SENTENCES_A_VOICE]
        folder = CACHE / Path(voice).name
        if len(list(folder.glob("*.wav"))) != len(texts):
            hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx.json")
            model = hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx")
            command = ["piper", "-m", model, "-d", folder, "--output-dir-naming", "timestamp"]
            subprocess.run(
                command, input="\n".join(texts).encode(), check=True, capture_output=True
            )
        for text, path in zip(texts, sorted(folder.glob("*.wav")), strict=True):
            yield text, trimmed(sound_of(path))


def trimmed(sound: Sound) -> Sound:
    loud = np.flatnonzero(np.abs(sound) > 0.03 * np.abs(sound).max())
    return sound[loud[0] : loud[-1]]


def talk(
    said: list[tuple[str, Sound]], seconds: float, pauses: tuple[float, float], seed: int = 0
) -> tuple[Sound, list[Cue]]:
    """The sentences in turn, with pauses of random lengths in the given range."""
    random = np.random.default_rng(seed)
    sound, cues, at = np.zeros(int(seconds * RATE), np.float32), [], 0
    for text, reading in cycle(said):
        at += int(random.uniform(*pauses) * RATE)
        if at + len(reading) > len(sound):
            break
        sound[at : at + len(reading)] = reading * (0.08 / reading.std())
        cues.append(Cue(at / RATE, (at + len(reading)) / RATE, text))
        at += len(reading)
    return sound, cues


def music(seconds: float) -> Sound:
    """Plucked chords and a drum, with a standard deviation of 1."""
    random, time = np.random.default_rng(0), np.arange(RATE // 2) / RATE
    beats = []
    for _ in range(int(2 * seconds) + 1):
        pitches = 110 * 2 ** (random.choice([0, 3, 5, 7, 10, 12, 15, 19, 24], 3) / 12)
        chord = sum(np.sin(2 * np.pi * p * n * time) / n for p in pitches for n in range(1, 6))
        beats.append(chord * np.exp(-3 * time) + random.normal(size=len(time)) * np.exp(-40 * time))
    sound = np.concatenate(beats)[: int(seconds * RATE)]
    return (sound / sound.std()).astype(np.float32)
