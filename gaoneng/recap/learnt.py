"""Term statistics and weights from screenplays and summaries.

benchmarks/recap_fit.py writes them.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("learnt.json")


@dataclass(frozen=True)
class Learnt:
    in_summaries: dict[str, float]
    """Mean uses in a plot summary, of the terms that several films' summaries share."""
    in_scripts: dict[str, float]
    word_weights: list[float]
    pair_weights: list[float]
    salience_weights: dict[str, float]


@cache
def shipped() -> Learnt:
    return Learnt(**json.loads(SHIPPED.read_bytes()))
