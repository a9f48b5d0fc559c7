"""Clean edges and transcription: how right, and how quick.

python -m benchmarks.speech [edges|cost|errors|peer] [MODEL ...]
"""

import re
import resource
import shutil
import sys
import tempfile
import time
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import voices
from benchmarks.timing import GAONENG, print_table, time_command
from gaoneng import api
from gaoneng.clips.edges import clean_edges
from gaoneng.media.footage import Footage
from gaoneng.media.listening import RATE, Sound
from gaoneng.pretrained import converted_folder
from gaoneng.progress import QUIET
from gaoneng.speech.subtitles import read_subtitles
from gaoneng.text.folding import fold
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import NO_SPEECH, Cue
from tests.reel.videos import ffmpeg
from tests.shared import DATA

SECONDS, NIGHT = 600, 5 * 3600
FIVE_HOURS = DATA / "formats/recorder-xml/bililiverecorder-5h.xml"


def filmed(sound: Sound, path: Path) -> Path:
    with wave.open(str(wav := path.with_suffix(".wav")), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound.clip(-1, 1) * 32767).astype("<i2").tobytes())
    picture = f"-f lavfi -i color=gray:64x36:r=30:d={len(sound) / RATE}"
    ffmpeg(
        picture,
        "-i",
        wav,
        "-c:v libx264 -preset ultrafast -g 90 -ar 48000 -ac 2 -aac_coder fast",
        path,
    )
    wav.unlink()
    return path


def real_speech(language: str = "") -> list[tuple[str, Sound]]:
    rows = (line.split("\t") for line in (DATA / "speech/text.tsv").read_text("utf-8").splitlines())
    return [
        (text, voices.trimmed(voices.sound_of(DATA / "speech" / name)))
        for name, text in rows
        if name.startswith(language)
    ]


def real_sentences() -> list[tuple[str, Sound]]:
    """Without the one long recording, of a meeting, whose own pauses are not known.

    The others are trimmed to where they are within 14 dB of their peak.
    """
    sentences, size = [], RATE // 50
    for text, sound in real_speech():
        levels = sound[: len(sound) // size * size].reshape(-1, size).std(axis=1)
        loud = np.flatnonzero(levels > 0.2 * levels.max())
        if len(sound) < 10 * RATE:
            sentences.append((text, sound[loud[0] * size : (loud[-1] + 1) * size]))
    return sentences


def inside(clips: Sequence[Clip], cues: Sequence[Cue]) -> int:
    return sum(cue.start < edge < cue.end for clip in clips for edge in clip.span for cue in cues)


def edges(folder: Path, _: Sequence[str]) -> None:
    piper, random = list(voices.readings()), np.random.default_rng(1)
    random.shuffle(piper)
    noise = random.normal(size=SECONDS * RATE).astype(np.float32)
    backgrounds = {
        "quiet": noise / 30,
        "noise, 10 dB down": noise / 3.2,
        "music, 6 dB down": voices.music(SECONDS) / 2,
    }
    rows = []
    for name, said in ("Piper", piper), ("real speech", real_sentences()):
        for seed, (behind, background) in enumerate(backgrounds.items()):
            sound, cues = voices.talk(said, SECONDS, (0.3, 1.2), seed)
            path = filmed(sound + 0.08 * background, folder / "talk.flv")
            starts = np.arange(5, SECONDS - 40, 40)
            sets = [
                [Clip(s + shift, s + shift + 22) for s in starts.tolist()] for shift in (0, 7, 13)
            ]
            with Footage([path]) as footage:
                moved = [
                    c for each in sets for c in clean_edges(each, footage, NO_SPEECH, 90, None)[0]
                ]
            clips = [clip for each in sets for clip in each]
            shifts = np.abs(np.array([c.span for c in moved]) - [c.span for c in clips])
            rows.append(
                [
                    f"{name}; {behind}",
                    2 * len(clips),
                    inside(clips, cues),
                    inside(moved, cues),
                    f"{np.median(shifts):.1f} s, {shifts.max():.1f} s",
                ]
            )
    print_table(["sound", "edges", "in an utterance: before", "after", "moved: median, most"], rows)


def night(folder: Path) -> Path:
    """Ten minutes of talk, looped under the five-hour stream's comments."""
    sound, _ = voices.talk(list(voices.readings()), SECONDS, (0.3, 1.2))
    loop = filmed(sound + 0.02 * voices.music(SECONDS), folder / "loop.mp4")
    ffmpeg(f"-stream_loop {NIGHT // SECONDS} -i", loop, "-c copy", path := folder / "night.flv")
    shutil.copy(FIVE_HOURS, path.with_suffix(".xml"))
    return path


def processor_seconds() -> float:
    return sum(
        sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )


def cost(folder: Path, _: Sequence[str]) -> None:
    chat, rows = night(folder).with_suffix(".xml"), []
    ffmpeg("-i", chat.with_suffix(".flv"), "-an -c copy", folder / "mute.flv")
    for name, path in ("no sound", shutil.copy(chat, folder / "mute.xml")), ("sound", chat):
        before = processor_seconds()
        timed = time_command([GAONENG, "find", path], runs=1)
        rows.append([name, timed, f"{processor_seconds() - before:.2f} s"])
    print_table(["`find`, with a five-hour FLV that has", "time", "processor time"], rows)


def distance(one: Sequence[str], other: Sequence[str]) -> int:
    """Levenshtein's."""
    row = list(range(len(other) + 1))
    for at, item in enumerate(one, 1):
        last, row = row, [at]
        for place, rival in enumerate(other):
            row.append(min(last[place] + (item != rival), last[place + 1] + 1, row[-1] + 1))
    return row[-1]


def errors(folder: Path, models: Sequence[str]) -> None:
    piper = list(voices.readings())[::6]
    readings = {
        "CER, real Mandarin": real_speech("zh"),
        "WER, real English": real_speech("en"),
        "WER, Piper": piper,
    }
    rows = []
    for model in models:
        row = [model]
        for number, said in enumerate(readings.values()):
            seconds = sum(len(sound) / RATE + 1 for _, sound in said) + 0.5
            sound, cues = voices.talk(said, seconds, (1, 1))
            path = filmed(sound, folder / f"{Path(model).name}-{number}.mp4")
            heard = api.transcribe(path, all=True, speech_model=model, progress=QUIET)
            truth, found = (
                re.findall(r"[a-z']+|\w", fold([" ".join(cue.text for cue in each)])[0])
                for each in (cues, heard.cues)
            )
            api.remove(heard.video, progress=QUIET)
            row.append(f"{distance(truth, found) / len(truth):.1%} of {len(truth)}")
        rows.append(row)
    print_table(["model", *readings], rows)


def peer(folder: Path, models: Sequence[str]) -> None:
    """The peer's time is scaled up from five minutes."""
    from faster_whisper import WhisperModel

    path, rows = night(folder), []
    for model in models:
        start, before = time.perf_counter(), processor_seconds()
        done = api.transcribe(path, output=folder / "night.srt", speech_model=model, progress=QUIET)
        ours = np.array([time.perf_counter() - start, processor_seconds() - before])
        assert read_subtitles(folder / "night.srt", None, QUIET)
        (folder / "night.srt").unlink()
        api.remove(done.video, progress=QUIET)
        whisper = WhisperModel(str(converted_folder(model)), compute_type="int8", cpu_threads=2)
        sound = voices.sound_of(folder / "loop.mp4")[: 300 * RATE]
        start, before = time.perf_counter(), processor_seconds()
        list(whisper.transcribe(sound)[0])
        theirs = np.array([time.perf_counter() - start, processor_seconds() - before]) * NIGHT / 300
        rows.append(
            [
                model,
                f"{done.seconds:.0f}",
                *(f"{a:.0f}, {b:.0f} (1/{b / a:.0f})" for a, b in zip(ours, theirs, strict=True)),
            ]
        )
    print_table(["model", "seconds heard", "ours, the peer's: s", "processor s"], rows)


def main(
    parts: Sequence[str] = ("edges", "cost", "errors", "peer"), models: Sequence[str] = ()
) -> None:
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            globals()[part](Path(folder), models or ["openai/whisper-small"])


if __name__ == "__main__":
    main(sys.argv[1:2], sys.argv[2:])
