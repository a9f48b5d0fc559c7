"""What the fault tests share. FAULT_ROUNDS sets how often each fault is tried."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gaoneng import api
from gaoneng.comments import read_comments
from gaoneng.home import home_folder
from gaoneng.library import Library
from tests.sample import chatter, rows_of, write_json

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "2"))


def points(low, high):
    """Seeded, and one in each equal part of the range."""
    chance, width = random.Random(0), (high - low) / ROUNDS
    return [int(low + width * (number + chance.random())) for number in range(ROUNDS)]


def suffering(fault, amount, *arguments):
    """Returns only once every process that the command started has gone."""
    command = [sys.executable, "-B", Path(__file__).with_name("victim.py"), fault, amount]
    return subprocess.run(
        list(map(str, [*command, *arguments])), capture_output=True, text=True, timeout=300
    )


def killed(reset, *arguments):
    """Yields after each time that the command is reset, started and killed."""
    reset()
    whole = suffering("kill", 0, *arguments)
    assert whole.returncode == 0, whole.stderr
    for line in points(1, 0.99 * int(whole.stdout.split()[-1])):
        reset()
        assert suffering("kill", line, *arguments).returncode == -signal.SIGKILL
        yield


def write_film(folder, number, version=0):
    """Its first and last windows say 'bookend', so that half of it would show in a search."""
    rows = [(1, "bookend", "a"), *chatter(890, 0.4, number), (899, "bookend", "b")]
    rows[1:1] = chatter(890, 0.1 * version, 100 + number)  # as if downloaded later
    write_json(folder / f"film{number}.json", rows)
    (folder / f"film{number}.txt").write_text(f"{60 + number} {120 + version}\n")


def bookends(solr=None):
    """The videos that a search finds, each of which must be whole."""
    found = api.search("bookend", top=200, solr=solr)
    starts, ends = ([s.video for s in found if (s.start < 450) == early] for early in (True, False))
    assert sorted(starts) == sorted(ends)
    return sorted(starts)


def stored():
    """Each video's comments and labels."""
    with Library.open(home_folder()) as library:
        library.check()
        return {
            entry.name: (rows_of(library.video(entry).comments), library.labels.spans(entry.id))
            for entry in library.entries()
        }


def as_on_disk(folder):
    return {path.stem: rows_of(read_comments(path)) for path in folder.glob("*.json")}


def scores(solr=None):
    found = api.search("bookend 倀", top=200, solr=solr)
    return {(scene.video, scene.start): pytest.approx(scene.score, rel=1e-4) for scene in found}


def drafts(folder):
    return list(folder.rglob(".gaoneng-*"))
