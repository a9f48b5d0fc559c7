"""Large inputs with the variety of real ones, spliced from real comments."""

import shutil
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import orjson
import pysubs2
from numpy.typing import NDArray

from gaoneng.comments import read_comments
from tests.shared import DATA

FILMS = DATA / "sets" / "chow"
NAMES_A_VIDEO = 30


@cache
def real_texts() -> list[str]:
    files = [path for name in ("chow", "films") for path in (DATA / "sets" / name).glob("data/*")]
    return [text for path in sorted(files) for text in read_comments(path).texts]


def texts(size: int, random: np.random.Generator) -> list[str]:
    """Half are real; the rest join two halves, or mention a name that only this video has."""
    pool = real_texts()
    letters = random.integers(0x4E00, 0x9000, (NAMES_A_VIDEO, 2)).tolist()
    names = ["".join(map(chr, name)) for name in letters]

    def text(one: int, other: int) -> str:
        head, tail = pool[one], pool[other]
        if other % 2:
            return head
        start = head[: len(head) // 2] if other % 10 else names[one % NAMES_A_VIDEO]
        return start + tail[len(tail) // 2 :]

    return [text(*drawn) for drawn in random.integers(0, len(pool), (size, 2)).tolist()]


def write_video(path: Path, size: int, seconds: float, seed: int = 0) -> NDArray[np.float64]:
    """Write the study's JSON, with bursts over a steady rate. Gives their times."""
    random = np.random.default_rng(seed)
    moments = random.uniform(0, seconds - 60, int(seconds // 180))
    bursts = random.choice(moments, size) + random.gamma(3, 4, size)
    times = np.where(random.random(size) < 0.3, bursts, random.uniform(0, seconds, size)).round(3)
    senders = (f"{number:08x}" for number in random.integers(0, size // 3, size).tolist())
    rows = zip(times.tolist(), texts(size, random), senders, strict=True)
    comments = [{"time": time, "content": text, "hash": sender} for time, text, sender in rows]
    path.write_bytes(orjson.dumps({"comments": comments}))
    return moments


def write_films(folder: Path, videos: int, labelled: int = 5) -> None:
    """Fill data/ and label/: the ten real films, five with labels, then made-up ones like them.

    A film has 400 windows and 5,500 comments on average.
    """
    data, labels = folder / "data", folder / "label"
    data.mkdir(parents=True)
    labels.mkdir()
    typed = {path.stem: path for path in (FILMS / "label").glob("*.txt")}
    real = sorted((FILMS / "data").glob("*.json"), key=lambda p: (p.stem not in typed, p.stem))
    for path in real[:videos]:
        shutil.copyfile(path, data / path.name)
        if path.stem in typed:
            shutil.copyfile(typed[path.stem], labels / f"{path.stem}.txt")
    random = np.random.default_rng(0)
    for number in range(videos - len(real)):
        size, seconds = int(random.uniform(2000, 9000)), random.uniform(4500, 7550)
        moments = write_video(data / f"made-up-{number}.json", size, seconds, number)
        if number < labelled - 5:
            spans = "".join(f"{start:.0f} {start + 40:.0f}\n" for start in moments[::2])
            (labels / f"made-up-{number}.txt").write_text(spans)


def write_transcripts(folder: Path) -> None:
    """Give every tenth made-up film the first hour of a real stream's transcript."""
    real = sorted((DATA / "captions" / "transcripts").glob("*.srt"))
    hours = [pysubs2.load(str(path)) for path in real]
    for hour in hours:
        hour.events = [cue for cue in hour if cue.end < 3_600_000]
    for film, text in zip(
        sorted(folder.glob("made-up-*0.json")), cycle(hour.to_string("srt") for hour in hours)
    ):
        film.with_suffix(".srt").write_text(text, "utf-8")


def write_subtitles(path: Path, cues: int) -> None:
    """Speeches from many screenplays, three seconds each, with a pause after every twenty."""
    scripts = sorted((DATA / "screenplays").glob("*/script.txt"))
    lines = (line.strip() for path in scripts for line in path.read_text("utf-8").splitlines())
    spoken = (line for line in lines if 20 < len(line) < 40 and not line.isupper())
    subtitles = pysubs2.SSAFile()
    for number, line in enumerate(islice(spoken, cues)):
        start = 3000 * number + 20_000 * (number // 20)
        subtitles.append(pysubs2.SSAEvent(start, start + 2500, line))
    subtitles.save(str(path))


def searches(size: int) -> list[str]:
    """What people might look for: whole comments, words of them, and the commonest reactions."""
    random = np.random.default_rng(1)
    drawn = [text for text in texts(4 * size, random) if 2 <= len(text.strip()) <= 20]
    mixed = [text if number % 2 else text.strip()[:2] for number, text in enumerate(drawn)]
    common = ["哈哈哈", "23333", "经典", "高能", "星爷", "卧槽", "这段", "泪目"]
    return [*common, *mixed][:size]
