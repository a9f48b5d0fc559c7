"""A scheduler and two workers, each with its own network and folder, against one machine.

python -m benchmarks.cluster [same|overhead|sizing ...] prints the tables of docs/cluster.md.
"""

import hashlib
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

import dask
import numpy as np
import psutil
from distributed import Client, Security

from benchmarks import namespaces, voices
from benchmarks.cut import SINTEL, ffmpeg
from benchmarks.speech import FIVE_HOURS, filmed, real_sentences
from benchmarks.timing import print_table
from gaoneng.cluster import cluster_pool
from gaoneng.parallel import in_order
from gaoneng.pretrained import converted_folder
from gaoneng.progress import QUIET
from gaoneng.speech.whisper import Whisper
from gaoneng.speech.wording import Script
from tests.cluster.processes import Processes, make_certificate, tls_settings, write_settings
from tests.shared import CHECKOUT, DATA

GAONENG = [sys.executable, "-m", "gaoneng"]
MODELS = ("tiny", "small")
SECONDS = 120
ROOMS, CLIP_SECONDS = 50, 20 * 60  # a room's ten clips, as docs/speech.md found them

Arguments = Sequence[str | Path]


class Spent(NamedTuple):
    """Seconds on the clock, then processor seconds, then bytes."""

    wall: float
    here: float
    scheduler: float
    workers: float
    sent: float

    def since(self, earlier: Spent) -> Spent:
        return Spent(*(now - then for now, then in zip(self, earlier, strict=True)))


class Trial(Processes):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root, self._runs = root, count()
        self.workers: dict[str, subprocess.Popen[bytes]] = {}

    def open(self) -> None:
        root = self.root
        files = make_certificate(root)
        settings = tls_settings(*files)
        config = write_settings(root / "dask.json", settings)
        os.environ.update(DASK_CONFIG=str(config), PYTHONPATH=str(CHECKOUT))
        dask.config.set(settings)
        names = ("scheduler", "one", "two")
        self.machines = {
            name: namespaces.add_machine(self, name, number, root)
            for number, name in enumerate(names, 2)
        }
        for name in names:
            for file in (*files, config):
                shutil.copy(file, root / name)
        # These machines cannot download, so each is given the models as if it had.
        for name in names[1:]:
            self._give_models(root / name / "home")
        _, host, prefix = self.machines["scheduler"]
        self.address = f"tls://{host}:8786"
        self._scheduler = self.scheduler(root / "scheduler", self.address, prefix=prefix)
        client = Client(self.address, security=Security(), set_as_default=False, timeout=100)
        self.client = self.enter_context(client)
        self.fill()

    def fill(self) -> None:
        for name in {"one", "two"} - self.workers.keys():
            _, host, prefix = machine = self.machines[name]
            namespaces.set_link(machine, up=True)
            folder = self.root / name
            self.workers[name] = self.worker(folder, self.address, name, host, prefix=prefix)
        self.client.wait_for_workers(2, timeout=100)

    def spent(self) -> Spent:
        scheduler, *workers = (
            sum(psutil.Process(each.pid).cpu_times()[:2])
            for each in (self._scheduler, *self.workers.values())
        )
        here = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        sent = namespaces.bytes_through("switch")
        return Spent(time.perf_counter(), here, scheduler, sum(workers), sent)

    def run(
        self, arguments: Arguments, address: str, mishap: Callable[[str], None] | None = None
    ) -> tuple[Path, Spent]:
        """A command, in a new folder with a new library. `mishap` befalls a worker at its task."""
        self._give_models((folder := self.root / f"run{next(self._runs)}") / "home")
        env = {**os.environ, "GAONENG_HOME": "home", "GAONENG_CLUSTER": address}
        (folder / "out").mkdir()
        before = self.spent()
        command = self.start(
            [*GAONENG, *arguments], cwd=folder, env=env, stdout=DEVNULL, stderr=PIPE
        )
        victim = self._busy_worker(command) if mishap else None
        if mishap and victim:
            mishap(victim)
        errors = command.communicate()[1]
        assert command.returncode == 0, errors.decode()
        spent = self.spent().since(before)
        if victim:
            self.workers.pop(victim).kill()
            self.fill()
        return folder, spent

    def _busy_worker(self, command: subprocess.Popen[bytes]) -> str:
        known = self.client.scheduler_info(n_workers=-1)["workers"]
        while command.poll() is None:
            for at, running in self.client.call_stack().items():
                if running:
                    return str(known[at]["name"])
            time.sleep(0.05)
        raise AssertionError("no worker was given a task")

    @staticmethod
    def _give_models(home: Path) -> None:
        for model in MODELS:
            made = converted_folder(f"openai/whisper-{model}")
            shutil.copytree(made, home / "converted" / made.name, copy_function=os.link)


def recording(folder: Path, height: int, megabits: float) -> Path:
    """Sintel at 30 frames a second, with real speech and a stream's real chat."""
    (folder := folder / f"{height}p").mkdir()
    sound, _ = voices.talk(real_sentences(), SECONDS, (0.3, 1.2))
    speech, loop = filmed(sound, folder / "speech.mp4"), folder / "loop.mp4"
    x264 = f"-c:v libx264 -preset veryfast -b:v {megabits}M -g 60"
    ffmpeg("-i", SINTEL, f"-t 12 -an -s {height * 16 // 9}x{height} -r 30 {x264}", loop)
    both = f"-map 0:v -map 1:a -c copy -t {SECONDS}"
    ffmpeg("-stream_loop -1 -i", loop, "-i", speech, both, night := folder / "night.flv")
    shutil.copy(FIVE_HOURS, night.with_suffix(".xml"))
    return night


def posting(night: Path, *spans: tuple[int, int]) -> Arguments:
    lines = (f"{start} {end} 前方高能 {start}\n" for start, end in spans)
    (clips := night.with_name(f"{spans[-1][1]}.txt")).write_text("".join(lines), "utf-8")
    return ["cut", night, "--clips", clips, "--split", "--post", "-o", "out"]


def transcribing(night: Path, model: str) -> Arguments:
    return ["transcribe", night, "--all", "--speech-model", model, "-o", "out/night.srt"]


def outcome(folder: Path) -> dict[str, str]:
    """A digest of each file that was made; after `index`, of what the library then answers."""
    made = {path.name: path.read_bytes() for path in (folder / "out").iterdir()}
    env = {**os.environ, "GAONENG_HOME": str(folder / "home")}
    for asked in () if made else (["list"], ["search", "哈哈", "--top", "200"]):
        answer = subprocess.run([*GAONENG, *asked, "--json"], env=env, capture_output=True)
        assert answer.stdout, answer.stderr
        made[asked[0]] = answer.stdout
    return {name: hashlib.sha256(data).hexdigest() for name, data in made.items()}


def same(trial: Trial) -> None:
    night = recording(trial.root, 360, 1)
    for machine in trial.machines.values():
        assert subprocess.run([*machine.prefix, "test", "-e", night]).returncode == 1
    commands = {
        "`cut --split --post --shape both`": [
            *posting(night, (5, 25), (40, 55), (90, 110)),
            *("--shape", "both"),
        ],
        "`transcribe --all`": transcribing(night, "tiny"),
        "`index`": [
            "index",
            shutil.copytree(DATA / "sets/films/data", trial.root / "films"),
            night,
        ],
    }
    mishaps: dict[str, Callable[[str], None] | None] = {
        "two workers": None,
        "one killed": lambda name: trial.workers[name].kill(),
        "one unplugged": lambda name: namespaces.set_link(trial.machines[name], up=False),
    }

    def rows() -> Iterator[list[str]]:
        for name, arguments in commands.items():
            folder, spent = trial.run(arguments, "")
            wanted = outcome(folder)
            row = [name, f"{len(wanted)} output(s), {spent.wall:.0f} s"]
            for mishap in mishaps.values():
                folder, spent = trial.run(arguments, trial.address, mishap)
                verdict = "same" if outcome(folder) == wanted else "DIFFERENT"
                row.append(f"{verdict}, {spent.wall:.0f} s")
            yield row

    print_table(["command", "one machine", *mishaps], rows())


def overhead(trial: Trial) -> None:
    """A task that only returns what it is sent, one at a time."""

    def rows() -> Iterator[list[str]]:
        for name, size, runs in ("nothing", 0, 200), ("2 MB", 2e6, 40), ("6 MB", 6e6, 40):
            data, waits = os.urandom(int(size)), []
            list(in_order(bytes, [data] * 6, len, pool))
            before, own = trial.spent(), time.process_time()
            for _ in range(runs):
                start = time.perf_counter()
                assert list(in_order(bytes, [data], len, pool)) == [data]
                waits.append(time.perf_counter() - start)
            spent = trial.spent().since(before)
            shares = np.array([time.process_time() - own, spent.scheduler, spent.workers]) / runs
            yield [name, *(f"{1000 * s:.0f} ms" for s in (statistics.median(waits), *shares))]

    with cluster_pool(trial.address) as pool:
        header = ["each way", "round trip", "processor: here", "scheduler", "workers"]
        print_table(header, rows())


def sizing(trial: Trial) -> None:
    night = recording(trial.root, 1080, 6)
    work = {
        "`cut --split --post`, 1080p30": (posting(night, (10, 40), (70, 100)), 60),
        "`transcribe`, `small`": (transcribing(night, "small"), SECONDS),
    }
    rows, nightly = [], np.zeros(4)
    for name, (arguments, seconds) in work.items():
        alone, spread = (trial.run(arguments, address)[1] for address in ("", trial.address))
        shares = np.array(spread[1:]) / seconds
        nightly += shares * ROOMS * CLIP_SECONDS
        processor = (f"{60 * each:.1f} s" for each in (alone.here / seconds, *shares[:3]))
        rows.append([name, *processor, f"{60 * shares[3] / 1e6:.0f} MB"])
    header = ["a minute of", "one machine", "here", "scheduler", "workers", "sent and received"]
    print_table(header, rows)
    hours = [f"{each / 3600:.2f} core-hours" for each in nightly[:3]]
    print_table(["", *header[2:]], [[f"{ROOMS} rooms", *hours, f"{nightly[3] / 1e9:.0f} GB"]])
    peak = max(psutil.Process(each.pid).memory_info().rss for each in trial.workers.values())
    print(f"A worker then holds {peak >> 20} MiB.")


def main(parts: Sequence[str]) -> None:
    home = CHECKOUT / ".cache" / "cluster"
    os.environ["GAONENG_HOME"] = str(home)
    for model in MODELS:  # while there is still a network
        if not converted_folder(f"openai/whisper-{model}").is_dir():
            Whisper(model, "en", QUIET).words(np.zeros(1600, np.float32), 0, Script(), ())
    namespaces.enter_own_network("benchmarks.cluster")
    for part in parts:
        with tempfile.TemporaryDirectory(dir=home) as root, Trial(Path(root)) as trial:
            trial.open()
            {"same": same, "overhead": overhead, "sizing": sizing}[part](trial)


if __name__ == "__main__":
    main(sys.argv[1:] or ["same", "overhead", "sizing"])
