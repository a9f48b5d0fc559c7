"""What words that are spelt alike share, as in fastText: 'flower' learns from 'flowers'."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import torch

LENGTHS = (4, 5, 6)  # characters, counting the marks at a word's ends
MOST_PIECES = 50_000


class Spelling(torch.nn.Module):
    def __init__(self, words: Sequence[str], size: int) -> None:
        super().__init__()
        each = list(map(pieces_of, words))
        copies = Counter(piece for pieces in each for piece in pieces).most_common(MOST_PIECES)
        shared = {piece: row for row, (piece, count) in enumerate(copies) if count > 1}
        rows = [[shared[piece] for piece in pieces if piece in shared] for pieces in each]
        self._rows = torch.tensor([row for some in rows for row in some], dtype=torch.long)
        self._starts = torch.tensor([*accumulate(map(len, rows[:-1]), initial=0)])
        self.pieces = torch.nn.Parameter(torch.zeros(len(shared) or 1, size))

    def forward(self) -> torch.Tensor:
        """For each word, the mean of its pieces' vectors."""
        return torch.nn.functional.embedding_bag(self._rows, self.pieces, self._starts)


def pieces_of(word: str) -> list[str]:
    """'dogs' → ['<dog', 'dogs', 'ogs>', '<dogs', 'dogs>', '<dogs>']"""
    marked = f"<{word}>"
    return [
        *dict.fromkeys(marked[at : at + n] for n in LENGTHS for at in range(len(marked) - n + 1))
    ]
