import pytest

from gaoneng.api.loading import load
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from tests.comments.samples import ass, bilibili_xml, protobuf


def at(*times, text="x"):
    return [(time, f"{text}{time}", "u") for time in times]


@pytest.fixture
def join(tmp_path):
    def join(*contents, lengths=None, offset=0):
        paths = [tmp_path / f"part{n}" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return load(paths, Reading(offset=offset), lengths).comments

    return join


def test_offset_keeps_comments_that_it_moves_before_zero(read):
    comments = read(bilibili_xml(at(4, 50)), offset=-10)
    assert comments.times.tolist() == [-6, 40]
    assert "1 comment before the video starts" in comments.notes[0]


@pytest.mark.parametrize("stray", [40 * 3600, 1.7e9, -1e12, 1e300])
def test_a_stray_time_is_skipped(read, stray):
    comments = read(bilibili_xml(at(1, 600, 1200, stray)))
    assert comments.times.tolist() == [1, 600, 1200]
    assert "far from the rest" in comments.notes[0]


def test_two_days_are_read_and_a_week_is_refused(read):
    assert len(read(bilibili_xml(at(*range(0, 48 * 3600, 600))))) == 288
    with pytest.raises(GaonengError, match="72 hours"):
        read(bilibili_xml(at(*range(0, 168 * 3600, 600))))


def test_segments_keep_their_times(join):
    comments = join(protobuf(at(400)), protobuf(at(0, 9)), offset=1)
    assert comments.times.tolist() == [1, 10, 401]


def test_parts_follow_their_recorded_starts_unless_lengths_are_given(join):
    first, second = (
        bilibili_xml(at(5), f'<BililiveRecorderRecordInfo start_time="2024-01-01T{start}" />')
        for start in ("20:00:00.0000000+08:00", "12:10:00Z")
    )
    assert join(second, first).times.tolist() == [5, 605]
    assert join(first, second, lengths=[90, 30]).times.tolist() == [5, 95]


def test_repeated_downloads_merge_but_the_crowds_own_repeats_stay(join):
    comments = join(ass(at(1, 2, 2, 3)), bilibili_xml(at(2, 2, 3, 4)))
    assert comments.times.tolist() == [1, 2, 2, 3, 4]


def test_chat_from_a_break_does_not_land_on_the_next_part(join):
    comments = join(ass(at(1, 65, 200)), ass(at(2, 400, text="y")), lengths=[60, 100])
    assert comments.times.tolist() == [1, 62, 65, 460]
    assert "after its part ends" in comments.notes[0]


def test_parts_that_do_not_say_where_they_lie_need_lengths(join):
    parts = ass(at(1, 50)), ass(at(2, 40, text="y"))
    with pytest.raises(GaonengError, match="--lengths"):
        join(*parts)
    with pytest.raises(GaonengError, match="one length for each"):
        join(*parts, lengths=[1, 2, 3])
    assert join(*parts, lengths=[60]).times.tolist() == [1, 50, 62, 100]
