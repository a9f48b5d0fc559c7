"""Each feature through each interface, on a small input, a usual one and ten times that."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import cut
from benchmarks.inputs import write_films, write_subtitles, write_video
from benchmarks.timing import GAONENG, apart, print_table, shown, time_call, time_command
from gaoneng import api
from tests.web.serving import Server, eventually

FILM, QUERY, COMPARED = "喜劇之王", "我养你", ("reaction", "count", "tfidf")


class Size(NamedTuple):
    comments: int
    hours: float
    films: int
    labelled: int
    clips: int
    cues: int


SIZES = {
    "small": Size(1000, 0.25, 3, 3, 1, 150),
    "usual": Size(25_000, 4.5, 10, 5, 4, 1500),
    "ten times": Size(250_000, 45, 100, 50, 40, 15_000),
}


class Feature(NamedTuple):
    arguments: list[str | Path]
    call: Callable[[], object]
    http: Callable[[Server], Callable[[], object]] | None = None
    """Does what is not to be timed, and gives the request that is."""
    before: Callable[[], object] = lambda: None


def spans_of(size: Size) -> list[tuple[float, float]]:
    return [(11.3 + 37.7 * number, 41.3 + 37.7 * number) for number in range(size.clips)]


def prepare(folder: Path, size: Size) -> None:
    write_films(folder, size.films, size.labelled)
    # With labels that the shipped model knows, `train` would skip its five test folds.
    for labels in (folder / "label").iterdir():
        labels.write_bytes(b"\n".join(labels.read_bytes().splitlines()[1:]))
    write_video(folder / "stream.json", size.comments, size.hours * 3600)
    write_video(folder / "video.json", 1000, 1800)
    write_subtitles(folder / "story.srt", size.cues)
    (folder / "video.mp4").symlink_to(folder.with_name("video.mp4"))
    (folder / "clips.txt").write_text("".join(f"{a:.1f} {b:.1f}\n" for a, b in spans_of(size)))


def features(folder: Path, size: Size) -> dict[str, Feature]:
    stream, story, video = folder / "stream.json", folder / "story.srt", folder / "video.mp4"
    data, labels, out = folder / "data", folder / "label", folder / "out"
    clips, reel, model = folder / "clips.txt", out / "reel.mp4", out / "model.npz"
    names = (f"stream{number}.json" for number in itertools.count())

    def forget() -> None:
        shutil.rmtree(folder / "home", ignore_errors=True)

    def upload(server: Server) -> Callable[[], object]:
        def until_clips() -> None:
            number = server.upload((next(names), stream.read_bytes()))
            eventually(lambda: server.get(f"videos/{number}")["clips"])

        return until_clips

    def ask_for_reel(server: Server) -> Callable[[], object]:
        server.command("index", folder / "video.json")
        number = server.get("videos?name=video")[0]["id"]
        wanted = [{"video": number, "start": a, "end": b} for a, b in spans_of(size)]
        return lambda: server.finish(server.post("reels", clips=wanted))

    def ask_for_recap(server: Server) -> Callable[[], object]:
        number = server.add(("story.json", b'{"comments": []}'), subtitles=story)["id"]
        return lambda: server.get(f"videos/{number}/recap")

    def by(method: str) -> Feature:
        return Feature(["find", FILM, "--method", method], lambda: api.find(FILM, method=method))

    index = Feature(["index", data, "--labels", labels], lambda: api.index(data, labels=labels))
    # Those that add to the library over HTTP come last.
    return {
        "`index`": index._replace(before=forget),
        "`index` again": index,
        "`reindex`": Feature(["reindex"], api.reindex),
        "`list`": Feature(["list"], api.videos, lambda s: lambda: s.get("videos")),
        "`search`": Feature(
            ["search", QUERY],
            lambda: api.search(QUERY),
            lambda s: lambda: s.get(f"search?q={QUERY}&top=10"),
        ),
        "`find --method tfidf`": by("tfidf"),
        "`find --method nearest`": by("nearest"),
        "`export-windows`": Feature(["export-windows", "-o", out], lambda: api.export_windows(out)),
        "`doctor`": Feature(["doctor"], api.doctor),
        "`compare`, three methods": Feature(
            ["compare", *(f"--method={method}" for method in COMPARED)],
            lambda: api.compare(COMPARED),
        ),
        "`train --method reaction`": Feature(
            ["train", "--method", "reaction", "-o", model],
            lambda: api.train("reaction", output=model),
            lambda s: lambda: s.finish(s.post("training", force=True)),
        ),
        "`cut --clips`": Feature(
            ["cut", video, "--clips", clips, "--overwrite", "-o", reel],
            lambda: api.cut(video, clips=clips, overwrite=True, output=reel),
            ask_for_reel,
        ),
        "`recap`": Feature(["recap", story], lambda: api.recap(story), ask_for_recap),
        "`find`": Feature(["find", stream], lambda: api.find(stream), upload),
    }


def in_python(folder: Path, size: Size, name: str) -> float:
    import logging

    logging.disable()
    os.environ["GAONENG_HOME"] = str(folder / "home")
    feature = features(folder, size)[name]
    return time_call(feature.call, runs=3, before=feature.before)


def measure(folder: Path, size: Size) -> Iterator[tuple[str, str, float]]:
    """Each feature's name, its cell of the table, and the seconds of its command."""
    prepare(folder, size)
    env = {"GAONENG_HOME": str(folder / "home"), "GAONENG_SOLR_URL": ""}
    for name, feature in features(folder, size).items():
        cost = time_command([GAONENG, *feature.arguments], runs=3, env=env, before=feature.before)
        cell = [str(cost), shown(apart(in_python, folder, size, name))]
        if feature.http:
            with Server(folder / "home") as server:
                cell.append(shown(time_call(feature.http(server), runs=3)))
            shutil.rmtree(folder / "home" / "models", ignore_errors=True)
        yield name, " · ".join(cell), cost.seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cut.make_loop(Path(scratch))
        cut.make_video(Path(scratch, "video.mp4"), 30)
        columns = [list(measure(Path(scratch, name), size)) for name, size in SIZES.items()]
    rows = (
        [small[0], small[1], usual[1], large[1], f"{large[2] / usual[2]:.1f}"]
        for small, usual, large in zip(*columns, strict=True)
    )
    print_table(["command, peak memory · Python · HTTP", *SIZES, "growth"], rows)
