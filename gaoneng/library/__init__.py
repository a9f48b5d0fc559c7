"""The one store of videos, comments, labels, reviews and jobs."""

from gaoneng.library.store import Entry, Library, Origin

__all__ = ["Entry", "Library", "Origin"]
