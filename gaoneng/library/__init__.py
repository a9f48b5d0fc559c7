"""The one store of videos, comments and labels."""

from gaoneng.library.store import Entry, Library, Origin

__all__ = ["Entry", "Library", "Origin"]
