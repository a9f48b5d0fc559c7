from .entry import Entry as Entry
from .index_state import SyncState as SyncState
from .packing import Packed as Packed
from .packing import PackedPart as PackedPart
from .store import Library as Library
