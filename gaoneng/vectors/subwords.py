"""Vectors of character n-grams, as in fastText: 'flower' learns from 'flowers'."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import torch

LENGTHS = (4, 5, 6)  # characters, counting the marks at a word's ends
MOST_NGRAMS = 50_000


class Subwords(torch.nn.Module):
    def __init__(self, words: Sequence[str], size: int) -> None:
        super().__init__()
        each = list(map(ngrams_of, words))
        copies = Counter(ngram for ngrams in each for ngram in ngrams).most_common(MOST_NGRAMS)
        shared = {ngram: row for row, (ngram, count) in enumerate(copies) if count > 1}
        rows = [[shared[ngram] for ngram in ngrams if ngram in shared] for ngrams in each]
        self._rows = torch.tensor([row for some in rows for row in some], dtype=torch.long)
        self._starts = torch.tensor([*accumulate(map(len, rows[:-1]), initial=0)])
        self.ngrams = torch.nn.Parameter(torch.zeros(len(shared) or 1, size))

    def forward(self) -> torch.Tensor:
        """For each word, the mean of its ngrams' vectors."""
        return torch.nn.functional.embedding_bag(self._rows, self.ngrams, self._starts)


def ngrams_of(word: str) -> list[str]:
    """'dogs' → ['<dog', 'dogs', 'ogs>', '<dogs', 'dogs>', '<dogs>']"""
    marked = f"<{word}>"
    return [
        *dict.fromkeys(marked[at : at + n] for n in LENGTHS for at in range(len(marked) - n + 1))
    ]
