"""Lining real comments up with real transcripts: with dropouts put in, and on wrong pairs."""

from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from gaoneng.comments import read_comments
from gaoneng.numerics import Floats
from gaoneng.progress import QUIET
from gaoneng.speech.subtitles import read_subtitles
from gaoneng.speech.sync import line_up
from gaoneng.text.folding import fold
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.part import SyncPiece
from tests.shared import DATA

PAIRS = {
    "spoken/group-debut.srt": "spoken/group-debut.xml",
    "spoken/drawing-part1.srt": "spoken/drawing.xml",
    "spoken/drawing-part2.srt": "spoken/drawing.xml",
    "subtitles/tricky_brains.yue.ocr.srt": "sets/chow/data/整人專家.json",
}
# The same stream, as `sync` itself showed: a first solo broadcast, commented and transcribed.
ALSO_RIGHT = {"captions/transcripts/BV1Tf4y1P7VG.srt": "live/password-lotteries.xml"}
TRIALS, WITHIN = 20, 5


@cache
def comments(path: Path) -> tuple[Floats, list[str]]:
    read = read_comments(path)
    return read.times, fold(read.texts)


@cache
def speech(path: Path) -> Speech:
    return read_subtitles(path, None, QUIET)


def placed(times: Floats, pieces: list[SyncPiece]) -> Floats:
    """NaN for a comment that lies between two pieces."""
    moved = np.full(len(times), np.nan)
    for piece in pieces:
        start = -np.inf if piece is pieces[0] else piece.start
        within = (times >= start) & (times < (np.inf if piece is pieces[-1] else piece.end))
        moved[within] = times[within] + piece.offset
    return moved


def share_recovered(subtitles: Path, chat: Path, seed: int) -> float:
    """Move the comments, and cut up to three stretches out of them or out of the speech.

    The truth is where they are put when undisturbed.
    """
    random, said, (times, folded) = np.random.default_rng(seed), speech(subtitles), comments(chat)
    truth = placed(times, line_up(said, times, folded))
    moved, kept = times + random.uniform(-600, 600), np.ones(len(times), bool)
    for at in sorted(random.uniform(0, said.end, random.integers(4)), reverse=True):
        lost = random.uniform(15, 180)
        kept &= ~((truth >= at) & (truth < at + lost))
        if random.integers(2):  # the chat dropped out, and its clock stood still
            gone = (truth >= at) & (truth < at + lost)
            moved = np.where(gone, np.nan, moved - lost * (truth >= at))
        else:
            cues = (cue for cue in said if not at <= cue.start < at + lost)
            said = Speech.of(cue.moved(-lost * (cue.start >= at)) for cue in cues)
            truth = np.where(
                (truth >= at + lost), truth - lost, np.where(truth >= at, np.nan, truth)
            )
    rows = np.flatnonzero(np.isfinite(moved))
    rows = rows[np.argsort(moved[rows], kind="stable")]
    found = placed(moved[rows], line_up(said, moved[rows], [folded[row] for row in rows]))
    judged = kept[rows] & (truth[rows] >= 0) & (truth[rows] < said.end)
    right = np.abs(found - truth[rows])[judged] <= WITHIN
    # By time and not by comment: the mean over each half minute that has any.
    slots = np.unique(truth[rows][judged] // 30, return_inverse=True)[1]
    return float(np.mean(np.bincount(slots, right) / np.bincount(slots)))


def main() -> None:
    rows = []
    for subtitles, chat in PAIRS.items():
        pieces = line_up(speech(DATA / subtitles), *comments(DATA / chat))
        row = [subtitles, ", ".join(f"{piece.offset:+g}" for piece in pieces)]
        if subtitles.startswith("spoken"):
            shares = [share_recovered(DATA / subtitles, DATA / chat, n) for n in range(TRIALS)]
            row += [f"{np.mean(shares):.1%}", f"{min(shares):.1%}"]
        rows.append(row + [""] * (4 - len(row)))
    print_table(["subtitles", "offsets", f"within {WITHIN} s: mean", "worst"], rows)

    transcripts = [
        *DATA.glob("captions/transcripts/*"),
        *DATA.glob("spoken/*.srt"),
        *DATA.glob("subtitles/*"),
    ]
    chats = [*DATA.glob("spoken/*.xml"), *DATA.glob("sets/*/data/*"), *DATA.glob("live/*.*[lz]")]
    right = {(DATA / subtitles, DATA / chat) for subtitles, chat in (PAIRS | ALSO_RIGHT).items()}
    wrong = [(said, chat) for chat in chats for said in transcripts if (said, chat) not in right]
    believed = [pair for pair in wrong if line_up(speech(pair[0]), *comments(pair[1]))]
    print(f"{len(believed)} of {len(wrong):,} wrong pairs got a piece", *believed, sep="\n")


if __name__ == "__main__":
    main()
