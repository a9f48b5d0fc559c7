"""Find a video's best moments from its time-synced comments."""

from typing import TYPE_CHECKING

from gaoneng.errors import GaonengError as GaonengError
from gaoneng.lazy import lazy_names

if TYPE_CHECKING:
    from gaoneng.api import compare as compare
    from gaoneng.api import cut as cut
    from gaoneng.api import find as find
    from gaoneng.api import index as index
    from gaoneng.api import search as search
    from gaoneng.api import train as train
    from gaoneng.comments import Comments as Comments
    from gaoneng.comments import Reading as Reading
    from gaoneng.methods.base import Method as Method
    from gaoneng.timeline.curve import Curve as Curve
    from gaoneng.timeline.video import Video as Video

__getattr__ = lazy_names(
    {
        **dict.fromkeys(("compare", "cut", "find", "index", "search", "train"), "gaoneng.api"),
        "Comments": "gaoneng.comments",
        "Reading": "gaoneng.comments",
        "Method": "gaoneng.methods.base",
        "Curve": "gaoneng.timeline.curve",
        "Video": "gaoneng.timeline.video",
    }
)
