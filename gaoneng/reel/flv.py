"""Finding where a tag starts in the middle of an FLV file."""

import re
from pathlib import Path

# A tag's 11-byte header: its kind (audio or video), size, time, and a stream id that is always 0.
TAG = re.compile(rb"(?=[\x08\x09](...)....\0\0\0)", re.DOTALL)
HEADER_SIZE = 11
BLOCK_SIZE = 1 << 15


def next_tag(path: Path, position: int) -> int:
    """Where the first whole tag at or after byte `position` starts, or else the file's end."""
    with path.open("rb") as file:
        while True:
            file.seek(position)
            block = file.read(BLOCK_SIZE + HEADER_SIZE)
            for match in TAG.finditer(block):
                # A real tag is followed by its own size.
                size = HEADER_SIZE + int.from_bytes(match[1])
                file.seek(position + match.start() + size)
                if file.read(4) == size.to_bytes(4):
                    return position + match.start()
            if len(block) <= BLOCK_SIZE:
                return position + len(block)
            position += BLOCK_SIZE
