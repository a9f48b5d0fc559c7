"""Checking the set-up, and saying how to mend each part of it. Nothing is mended here."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from gaoneng.api.workspace import Workspace, opened
from gaoneng.cluster import cluster_address
from gaoneng.errors import GaonengError
from gaoneng.extras import EXTRAS, require_extra
from gaoneng.home import home_folder
from gaoneng.progress import LOGGED, Progress

if TYPE_CHECKING:
    from gaoneng.engine.solr.connection import Connection

State = Literal["ok", "lacking", "broken"]
Found = Iterator[tuple[State, str]]

LEAST_FREE_BYTES = 200 << 20
ENCODERS = ("libx264", "libx265", "libvpx-vp9", "aac")


class Check(NamedTuple):
    part: str
    state: State
    """What is lacking holds back some features; what is broken gives errors or wrong results."""
    detail: str
    """What was found, and unless all is well, how to mend it."""


def doctor(
    *, solr: str | None = None, cluster: str | None = None, progress: Progress = LOGGED
) -> list[Check]:
    """A check or more for each part, whatever is wrong with the others."""

    def in_library(check: Callable[[Workspace], Found]) -> Found:
        with opened(solr, Progress()) as workspace:
            yield from check(workspace)

    parts: dict[str, Callable[[], Found]] = {
        "library": partial(in_library, _library),
        "engine": partial(in_library, _engine),
        "index": partial(in_library, _index),
        "models": _models,
        "FFmpeg": _ffmpeg,
        "JavaScript": _javascript,
        "fonts": _fonts,
        "extras": _extras,
    }
    if address := cluster_address(cluster):
        parts["cluster"] = partial(_cluster, address)
    checks: list[Check] = []
    for part in progress.track("Checking", parts):
        try:
            checks.extend(Check(part, *found) for found in parts[part]())
        except (GaonengError, OSError) as error:
            # Each part rests on those before it, whose fault need not be told again.
            if all(check.detail != str(error) for check in checks):
                checks.append(Check(part, "broken", str(error)))
    return checks


def _library(workspace: Workspace) -> Found:
    library = workspace.library
    library.check()
    entries = library.entries()
    labelled = sum(entry.labels > 0 for entry in entries)
    yield "ok", f"{len(entries):,} video(s), {labelled:,} labelled, in {library.folder}"
    if (free := shutil.disk_usage(library.folder).free) < LEAST_FREE_BYTES:
        yield "broken", f"its disk has {free >> 20} MiB free; make room, or move GAONENG_HOME"
    parts = (each.part for each in library.parts.all())
    files = (file for part in parts for file in (part.media, part.subtitles) if file)
    if gone := [file for file in files if not file.exists()]:
        remedy = "put each beside its comments file, and run gaoneng index on that"
        yield "lacking", f"{len(gone):,} video or subtitle file(s) gone, as {gone[0]}; {remedy}"


def _engine(workspace: Workspace) -> Found:
    from gaoneng.engine.solr import SolrEngine

    if isinstance(workspace.engine, SolrEngine):
        yield from _solr(workspace.engine.connection)
    else:
        workspace.check_engine()
        yield "ok", "the embedded engine; --solr or GAONENG_SOLR_URL selects Solr"


def _solr(solr: Connection) -> Found:
    from gaoneng.engine.solr import admin

    cloud = admin.is_cloud(solr)
    if cloud and (down := admin.replicas_down(solr)):
        yield "broken", f"not serving: {', '.join(down)}; start the node, and let it catch up"
    if differences := admin.differences(solr):
        command = admin.update_command(solr)
        yield "broken", f"{solr.name} {', and '.join(differences)}; run {command}"
    else:
        yield "ok", f"{solr.name}, a {'collection' if cloud else 'core'} with gaoneng's schema"


def _index(workspace: Workspace) -> Found:
    whole, lacking, outdated = workspace.index().survey()
    if lacking or outdated:
        found = f"{len(lacking):,} video(s) absent or partial, {len(outdated):,} outdated"
        yield "lacking", f"{found}; the next search mends that, or run gaoneng reindex"
    else:
        yield "ok", f"{sum(whole.values()):,} windows, in step with the library"


def _models() -> Found:
    from gaoneng.methods.models import Model

    paths = sorted((home_folder() / "models").glob("[!.]*.npz"))
    if not paths:
        yield "ok", "the shipped one; gaoneng train makes your own"
    for path in paths:
        try:
            yield "ok", f"your own {Model.read(path).method}"
        except GaonengError as error:
            yield "broken", str(error)


def _ffmpeg() -> Found:
    import av

    from gaoneng.api.downloading import find_ffmpeg

    if absent := [name for name in ENCODERS if name not in av.codecs_available]:
        remedy = "pip install --force-reinstall --only-binary av av"
        yield "broken", f"PyAV cannot encode {', '.join(absent)} for cutting; run {remedy}"
    else:
        yield "ok", f"PyAV {av.__version__}, for cutting"
    program = find_ffmpeg()
    try:
        subprocess.run([program, "-version"], capture_output=True, check=True, timeout=30)
    except OSError, subprocess.SubprocessError:
        yield "broken", f"{program} does not run; install it again, or take it off PATH"
    else:
        yield "ok", f"{program}, for downloading"


def _javascript() -> Found:
    from gaoneng.download.javascript import JAVASCRIPT_REMEDY, javascript_runtime

    if runtime := javascript_runtime():
        yield "ok", f"{runtime}, for YouTube"
    else:
        yield "lacking", f"no runtime for YouTube's videos with --cookies; {JAVASCRIPT_REMEDY}"


def _fonts() -> Found:
    from gaoneng.media.fonts import FONT_REMEDY, best_font

    font = best_font(["前方高能 喜劇 すごい"])
    if font.missing:
        yield "lacking", f"no font has Chinese characters for titles and plots; {FONT_REMEDY}"
    else:
        yield "ok", font.family


def _cluster(address: str) -> Found:
    from gaoneng.cluster.executor import workers_of
    from gaoneng.cluster.versions import versions

    workers = workers_of(address)
    threads = sum(worker.threads for worker in workers)
    yield "ok", f"{address}: {len(workers):,} worker(s), for {threads:,} task(s) at once"
    for worker in workers:
        name = worker.name
        if worker.faults:
            remedy = "install there what is installed here, and start it again"
            yield "broken", f"the worker {name} differs ({', '.join(worker.faults)}); {remedy}"
        elif not worker.transcribes:
            yield (
                "lacking",
                f'the worker {name} cannot transcribe; install the "speech" extra there',
            )
    if not any(worker.faults for worker in workers):
        listed = ", ".join(f"{name} {version}" for name, version in versions().items())
        yield "ok", f"the workers' versions are this machine's: {listed}"


def _extras() -> Found:
    for extra, (use, _) in EXTRAS.items():
        try:
            require_extra(extra, use)
            yield "ok", f"{extra}, for {use}"
        except GaonengError as lack:
            yield "lacking", str(lack)
