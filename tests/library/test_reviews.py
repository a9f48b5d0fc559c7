"""Decisions made in review, beside labels from a file."""

import numpy as np
import pytest

from gaoneng.comments import Comments
from gaoneng.library import Library
from gaoneng.library.reviews import Analysis
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.spans import Span
from tests.sample import store


def film(word="a"):
    return Comments.of(range(10), [word] * 10)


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
    entry = store(library, film())
    for verdict, spans in {"kept": kept, "rejected": rejected, "open": [(9, 10)]}.items():
        for span in spans:
            library.reviews.add(entry.id, Clip(*span), verdict)
    library.labels.replace(entry.id, [Span(*span) for span in typed])
    # Reading the comments again keeps both.
    entry = store(library, film("b"), number=entry.id)
    signs = {POS: "+", NEG: "-", UNKNOWN: "?"}
    assert "".join(signs[mark] for mark in library.example(entry).second_marks()) == marks
    assert (entry.labels, library.labels.spans(entry.id)) == (len(typed + kept), typed)


def test_a_clip_proposed_again_keeps_its_number(library):
    video, analysis = store(library, film()).id, Analysis("", "count", 0)
    library.reviews.propose(video, analysis, np.ones(10), [Clip(0, 2, 2), Clip(4, 6, 1)])
    _, second = library.reviews.clips(video)
    library.reviews.propose(video, analysis, np.ones(10), [Clip(4, 6, 3, quotes=("a",))])
    (only,) = library.reviews.clips(video)
    assert (only.id, only.clip) == (second.id, Clip(4, 6, 3, quotes=("a",)))


def test_a_pending_number_goes_to_no_other_video(library):
    pending = library.add_pending()
    assert store(library, film()).id != pending
    assert store(library, film("b"), number=pending).id == pending


def test_a_reader_does_not_wait_for_a_writer(library, tmp_path):
    entry = store(library, film())
    with library.writing():
        # More than SQLite's cache holds, which without a write-ahead log would lock readers out.
        library.reviews.set_curve(entry.id, "count", np.ones(5_000_000))
        with Library.open(tmp_path) as other:
            assert other.reviews.methods(entry.id) == []


def test_the_revision_follows_each_change_to_the_list(library, tmp_path):
    seen = [library.revision()]
    for word in "ab":  # as many comments as before
        entry = store(library, film(word), number=1)
        seen.append(library.revision())
    (part,) = library.parts.layout(entry.id).parts
    library.save(entry.id, entry.name, [part.with_part(media=tmp_path / "film.mp4")])
    seen.append(library.revision())
    library.remove(entry.id)
    assert len({*seen, library.revision()}) == 5
