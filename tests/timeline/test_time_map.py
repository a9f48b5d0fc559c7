"""The arithmetic of parts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.comments import Comments
from gaoneng.library import PackedPart
from gaoneng.library.parts import Layout, Move
from gaoneng.timeline.part import Part
from gaoneng.timeline.spans import Span
from gaoneng.timeline.time_map import TimeMap

seconds = st.integers(1, 4_000_000).map(lambda thousandths: thousandths / 1000)
lengths = st.lists(seconds, min_size=1, max_size=6)


def span_within(data, end):
    ends = data.draw(st.sets(st.integers(0, round(end * 1000)), min_size=2, max_size=2))
    return Span(*(each / 1000 for each in sorted(ends)))


@given(st.lists(seconds | st.just(0.0), min_size=1, max_size=6).filter(any), st.data())
def test_a_spans_pieces_cover_it_exactly(lengths, data):
    time_map = TimeMap(tuple(lengths))
    span = span_within(data, time_map.duration)
    reached = span.start
    for part, piece in time_map.pieces(span):
        assert 0 <= piece.start < piece.end <= lengths[part] + 1e-6
        start, end = time_map.to_video(part, piece)
        assert start == pytest.approx(reached)
        reached = end
    assert reached == pytest.approx(span.end)


@given(lengths, st.integers(-60, 60), st.data())
def test_a_comment_is_placed_by_its_part_and_offset_and_found_there_again(lengths, offset, data):
    time_map = TimeMap.of([Part("", length=length, offset=offset) for length in lengths])
    part = data.draw(st.integers(0, len(lengths) - 1))
    (placed,) = time_map.place(part, Comments.of([lengths[part] / 2], ["x"])).times
    assert placed == pytest.approx(sum(lengths[:part]) + lengths[part] / 2 + offset, abs=1e-3)
    assert time_map.comment_span(part, Span(placed, placed)).start == pytest.approx(
        lengths[part] / 2, abs=1e-3
    )


@given(lengths, seconds, st.data())
def test_a_stored_span_keeps_its_frames_wherever_a_part_is_added(lengths, added, data):
    def frames(layout, part, span):
        pieces = layout.time_map.pieces(layout.in_video(part, span))
        return [(layout.parts[place].id, *(round(t, 3) for t in piece)) for place, piece in pieces]

    *parts, new = (
        PackedPart(Part("", length=length), "", 0, id=number)
        for number, length in enumerate([*lengths, added], 1)
    )
    at = data.draw(st.integers(0, len(parts)))
    before, after = Layout(parts), Layout([*parts[:at], new, *parts[at:]])
    part, span = before.anchor(span_within(data, sum(lengths)))
    moved = [(each.id, piece) for each, piece in Move(before, [after]).pieces(part, span)]
    now = [piece for each in moved or [(part, span)] for piece in frames(after, *each)]
    assert now == frames(before, part, span)
