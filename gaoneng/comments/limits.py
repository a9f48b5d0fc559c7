"""How much one file may hold. docs/formats.md states the same figures."""

MAX_SECONDS = 72 * 3600
MAX_COMMENTS = 6_000_000
MAX_BYTES = 16 << 30
"""Unpacked. A line of YouTube chat takes one to two kilobytes."""
MAX_RECORD = 1 << 20
"""Characters in one comment with its markup. A longer one counts as damaged."""
MAX_GZIP_RATIO = 200
"""Real chat packs about tenfold, and a bomb up to a thousandfold."""
GZIP_ALLOWANCE = 32 << 20
"""Unpacked bytes that are read whatever the ratio."""
DAMAGE_ALLOWANCE = 1000
"""By how many the damaged records may outnumber the whole ones before reading stops."""
MAX_UNSTREAMED = 256 << 20
"""Bytes in a file that is read whole, such as a workbook; twice as many once it is unpacked."""
MAX_CELLS = 20_000_000
"""In a workbook's sheet, counting the blank ones up to the furthest."""
