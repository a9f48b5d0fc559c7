"""Every model of `gaoneng embed` on Flickr8k, over three seeds, and what each costs.

    python -m benchmarks.vectors FLICKR8K OUT [--half tuning] [--only RUN...]

Vectors are kept in OUT, so a second run trains only what is missing. Settings were tuned on MEN's
odd lines; its even lines are reported.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from benchmarks.timing import GAONENG, print_table
from gaoneng.text.vectors import WordVectors, read_vectors
from gaoneng.vectors.evaluation import agreement, spearman
from gaoneng.vectors.gold import Gold, read_gold

SEEDS = (0, 1, 2)
RUNS = {
    "contrastive": "--model contrastive",
    "contrastive-shuffled": "--model contrastive --shuffle-pictures",
    "contrastive-text": "--model contrastive-text",
    "a": "--model a",
    "a-shuffled": "--model a --shuffle-pictures",
    "a-unshared": "--model a --no-share",
    "b": "--model b",
    "c": "--model c",
    "text": "--model text",
    "skipgram": "--model skipgram",
}
BY_NAME_ONLY = {"a-512": "--model a --units 512"}
CONTRASTS = [
    ("contrastive", "contrastive-shuffled"),
    ("contrastive", "contrastive-text"),
    ("contrastive", "skipgram"),
    ("a", "a-shuffled"),
    ("a", "text"),
    ("a", "a-unshared"),
    ("a", "skipgram"),
]
RESAMPLES = 2000


def train(data: Path, output: Path, options: str, seed: int) -> dict[str, float]:
    """The run's epochs and seconds, having trained it unless an earlier run did."""
    record = output.with_suffix(".json")
    if not record.exists():
        line = [GAONENG, "embed", "train", data / "captions.tsv", "--images", data / "images"]
        line += [*options.split(), "--seed", str(seed), "-o", output, "--json"]
        began, before = time.perf_counter(), os.times()
        made = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        record.write_text(json.dumps({**made, "cpu": cpu, "wall": time.perf_counter() - began}))
    return json.loads(record.read_text())


def spread(values: list[float]) -> str:
    return f"{fmean(values):.3f}" + (f" ± {stdev(values):.3f}" if values[1:] else "")


def gain(ours: list[WordVectors], theirs: list[WordVectors], gold: Gold) -> str:
    """In mean Spearman, with the 95% interval from drawing the pairs again."""
    pairs = [p for p in gold.pairs if p.one in ours[0].rows and p.other in ours[0].rows]
    scores = np.array([pair.score for pair in pairs])
    cosines = np.array(
        [
            [[v.direction([p.one]) @ v.direction([p.other]) for p in pairs] for v in seeds]
            for seeds in (ours, theirs)
        ]
    )

    def difference(rows: np.ndarray) -> float:
        one, other = (fmean(spearman(c[rows], scores[rows]) for c in side) for side in cosines)
        return one - other

    draws = np.random.default_rng(0).integers(len(pairs), size=(RESAMPLES, len(pairs)))
    low, high = np.quantile(list(map(difference, draws)), [0.025, 0.975])
    return f"{difference(np.arange(len(pairs))):+.3f} ({low:+.3f} to {high:+.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--half", choices=("tuning", "reported"), default="reported")
    parser.add_argument("--only", nargs="+", choices=RUNS | BY_NAME_ONLY, default=list(RUNS))
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    given = parser.parse_args()
    whole = read_gold(given.data / "gold" / "men3000.tsv")
    # The file is sorted by score, so alternate lines make two halves that are alike.
    men = Gold(whole.pairs[given.half == "reported" :: 2], [])
    simlex = read_gold(given.data / "gold" / "simlex999.tsv")

    # The first run also computes the pictures' features, so it is timed apart.
    first = train(given.data, given.out / "features.vec", "--epochs 1", seed=99)
    vectors, rows = {}, []
    for name in given.only:
        paths = {seed: given.out / f"{name}-{seed}.vec" for seed in given.seeds}
        runs = [train(given.data, paths[s], (RUNS | BY_NAME_ONLY)[name], s) for s in paths]
        vectors[name] = list(map(read_vectors, paths.values()))
        half, lex, both = (
            [agreement(v, gold) for v in vectors[name]] for gold in (men, simlex, whole)
        )
        rows.append(
            (
                name,
                spread([result.spearman for result in half]),
                spread([result.accuracy for result in half]),
                spread([result.spearman for result in lex]),
                f"{fmean(result.spearman for result in both):.3f}",
                "/".join(str(run["best_epoch"]) for run in runs),
                *(f"{max(run[clock] for run in runs):.0f}" for clock in ("cpu", "wall")),
            )
        )
    print(
        f"{half[0].covered} pairs of MEN's {given.half} half, {half[0].triplets} triplets derived "
        f"from them, {lex[0].covered} pairs of SimLex, {both[0].covered} of all MEN. "
        f"Features and one epoch: {first['cpu']:.0f} CPU s.\n"
    )
    header = "run", "MEN", "triplets", "SimLex", "all MEN", "best epoch", "most CPU s", "most s"
    print_table(header, rows)
    print_table(
        ("run", "over", "gain on MEN"),
        (
            (one, other, gain(vectors[one], vectors[other], men))
            for one, other in CONTRASTS
            if one in vectors and other in vectors
        ),
    )


if __name__ == "__main__":
    main()
