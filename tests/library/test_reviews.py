"""Decisions made in review, beside labels from a file."""

import numpy as np
import pytest

from gaoneng.comments import Comments
from gaoneng.library import Library, Origin
from gaoneng.library.reviews import Analysis
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

ORIGIN = Origin("film.xml", "")


def film(word="a"):
    return Video("film", Comments.of(range(10), [word] * 10))


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path) as opened:
        yield opened


@pytest.mark.parametrize(
    ("typed", "kept", "rejected", "marks"),
    [
        ([], [], [], "??????????"),
        ([], [(1, 3)], [], "?++???????"),
        ([], [(1, 3)], [(2, 6)], "?++---????"),
        ([(1, 7)], [(8, 9)], [(3, 5)], "-++--++-+-"),
        ([(1, 3)], [], [(0, 4)], "----------"),
    ],
    ids=["unreviewed", "kept", "kept wins", "decisions overrule the file", "all overruled"],
)
def test_what_is_pos_neg_and_unknown(library, typed, kept, rejected, marks):
    entry = library.save(film(), ORIGIN)
    for verdict, spans in {"kept": kept, "rejected": rejected, "open": [(9, 10)]}.items():
        for span in spans:
            library.reviews.add(entry.id, Clip(*span), verdict)
    library.set_labels(entry, [Span(*span) for span in typed])
    # Reading the comments again keeps both.
    entry = library.save(film("b"), ORIGIN)
    signs = {POS: "+", NEG: "-", UNKNOWN: "?"}
    assert "".join(signs[mark] for mark in library.example(entry).second_marks()) == marks
    assert (entry.labels, library.labels(entry)) == (len(typed + kept), typed)


def test_a_clip_proposed_again_keeps_its_number(library):
    video, analysis = library.save(film(), ORIGIN).id, Analysis("", "count", 0, None)
    library.reviews.propose(video, analysis, np.ones(10), [Clip(0, 2, 2), Clip(4, 6, 1)])
    _, second = library.reviews.candidates(video)
    library.reviews.propose(video, analysis, np.ones(10), [Clip(4, 6, 3, quotes=("a",))])
    (only,) = library.reviews.candidates(video)
    assert (only.id, only.clip) == (second.id, Clip(4, 6, 3, quotes=("a",)))


def test_a_promised_number_goes_to_no_other_video(library):
    promised = library.promise_number()
    assert library.save(film(), ORIGIN).id != promised
    assert library.save(film("b"), Origin("other.xml", ""), promised).id == promised


def test_a_reader_does_not_wait_for_a_writer(library, tmp_path):
    entry = library.save(film(), ORIGIN)
    with library.writing():
        # More than SQLite's cache holds, which without a write-ahead log would lock readers out.
        library.reviews.set_curve(entry.id, "count", np.ones(5_000_000))
        with Library.open(tmp_path) as other:
            assert other.reviews.methods(entry.id) == []


def test_the_revision_follows_each_change_to_the_list(library, tmp_path):
    seen = [library.revision()]
    for word in "ab":  # as many comments as before
        entry = library.save(film(word), ORIGIN)
        seen.append(library.revision())
    library.set_companions(entry, tmp_path / "film.mp4", None)
    seen.append(library.revision())
    library.remove(entry)
    assert len({*seen, library.revision()}) == 5
