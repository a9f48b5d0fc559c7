"""Comments, and one reader for each format."""

from gaoneng.comments.model import Comments

__all__ = ["Comments"]
