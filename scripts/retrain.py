"""Retrain the shipped `reaction` model: python -m scripts.retrain SETS"""

import argparse
from pathlib import Path

from benchmarks.sets import labelled_examples
from gaoneng.methods.base import Setup
from gaoneng.methods.models import Model
from gaoneng.methods.reaction.method import Reaction


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder of folders, each with data/ and label/")
    parser.add_argument("-o", "--output", type=Path, default=Reaction.shipped)
    arguments = parser.parse_args()
    examples = labelled_examples(arguments.sets)
    method = Reaction(Setup())
    method.fit(examples)
    seen = [example.digest for example in examples]
    Model("reaction", method.setup.windowing, method.weights(), seen).write(arguments.output)
    print(f"{arguments.output}: learnt from {len(examples)} videos")


if __name__ == "__main__":
    main()
