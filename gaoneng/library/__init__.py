from gaoneng.library.engines import Standing
from gaoneng.library.packing import Packed
from gaoneng.library.store import Entry, Library, Origin

__all__ = ["Entry", "Library", "Origin", "Packed", "Standing"]
