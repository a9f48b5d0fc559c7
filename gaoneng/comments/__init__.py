"""Comments, and one reader for each format."""

from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.model import Comments
from gaoneng.comments.names import COMMENT_SUFFIXES, video_name
from gaoneng.comments.read import read_comments
from gaoneng.comments.source import Reading

__all__ = [
    "COMMENT_SUFFIXES",
    "MAX_SECONDS",
    "Comments",
    "Reading",
    "read_comments",
    "video_name",
]
