"""The time to read word vectors, beside gensim's, and of `embed similar` and `embed eval`.

python -m benchmarks.vectors_speed VECTORS GOLD
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import GAONENG, print_table, time_command
from gaoneng.text.vectors import read_vectors

LARGE_WORDS, LARGE_DIMENSIONS = 100_000, 300
RUNS = 3
GENSIM = """
import sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1])
"""


def write_large(path: Path, words: list[str]) -> None:
    """Random numbers of four decimals, as in fastText's files."""
    random = np.random.default_rng(0)
    words = words + [f"word{number}" for number in range(LARGE_WORDS - len(words))]
    numbers = " %.4f" * LARGE_DIMENSIONS + "\n"
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{len(words)} {LARGE_DIMENSIONS}\n")
        for word in words:
            file.write(word + numbers % tuple(random.normal(0, 0.1, LARGE_DIMENSIONS).tolist()))


def main() -> None:
    given, gold = map(Path, sys.argv[1:])
    small = read_vectors(given)
    word = small.words[0]
    tasks = {
        "similar": (word, "vectors.most_similar(sys.argv[2])"),
        "eval": (gold, "vectors.evaluate_word_pairs(sys.argv[2])"),
    }

    def row(path: Path, shape: tuple[int, ...], task: str) -> list[str]:
        argument, call = tasks[task]
        lines = [GAONENG, "embed", task], [sys.executable, "-c", GENSIM + call]
        costs = (time_command([*line, path, argument], runs=RUNS) for line in lines)
        return ["{:,} × {}".format(*shape), task, *map(str, costs)]

    with TemporaryDirectory() as folder:
        write_large(large := Path(folder, "large.vec"), small.words)
        files = (given, small.table.shape), (large, (LARGE_WORDS, LARGE_DIMENSIONS))
        rows = (row(path, shape, task) for path, shape in files for task in tasks)
        print_table(("vectors", "command", "gaoneng", "gensim"), rows)


if __name__ == "__main__":
    main()
