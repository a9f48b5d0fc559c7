"""Moving comments by hand, again and again."""

from hypothesis import given
from hypothesis import strategies as st

from gaoneng.comments import Comments
from gaoneng.timeline.part import Part
from gaoneng.timeline.shifting import shifted_from
from gaoneng.timeline.time_map import TimeMap


@given(st.lists(st.tuples(st.integers(-40, 40), st.integers(0, 400)), max_size=4))
def test_exactly_the_comments_from_there_on_move_and_none_is_lost(changes):
    times = [at + 0.5 for at in range(0, 300, 7)]
    part = Part("night").with_comments(Comments.of(times, ["好"] * len(times)))
    for seconds, at in changes:
        part = shifted_from(part, seconds, at)
        times = [time + seconds * (time >= at or not at) for time in times]
    assert TimeMap.of([part]).place(0, part.comments).times.tolist() == sorted(times)
