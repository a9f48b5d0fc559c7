"""The captions and comments that go beside a reel, in its own time."""

from collections.abc import Sequence

from gaoneng.comments import Comments
from gaoneng.export.comments_xml import format_comments
from gaoneng.reel.captions import spoken_in
from gaoneng.reel.takes import PlacedTake
from gaoneng.speech.subtitles import format_srt
from gaoneng.timeline.cues import Cue, Speech


def captions_srt(takes: Sequence[PlacedTake], speech: Speech) -> str:
    """Empty if nothing is said."""
    cues = [
        Cue(each.in_reel(cue.start), each.in_reel(cue.end), cue.text)
        for each in takes
        for cue in spoken_in(speech, each.take.clip.span)
    ]
    return format_srt(cue for cue in cues if cue.start < cue.end)


def comments_xml(takes: Sequence[PlacedTake], comments: Comments) -> str:
    times, modes, colours = (c.tolist() for c in (comments.times, comments.modes, comments.colours))
    return format_comments(
        (each.in_reel(times[row]), modes[row], colours[row], comments.texts[row])
        for each in takes
        for stretch in each.take.stretches
        for row in range(len(comments))[comments.rows_between(*stretch.in_video)]
    )
