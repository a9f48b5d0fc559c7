"""`gaoneng train`."""

from pathlib import Path
from typing import Annotated

from gaoneng import api
from gaoneng.cli.options import Overwrite, Seed, Step, Vectors, Window
from gaoneng.cli.parameters import Option
from gaoneng.cli.terminal import Terminal, print_table
from gaoneng.messages import localised


def train(
    method: Annotated[
        str | None, Option(metavar="NAME", description="[default: every installed method that can]")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", description="Write here, and keep the model in use."
        ),
    ] = None,
    force: Annotated[
        bool, Option("--force", description="Replace the model in use even with a worse one.")
    ] = False,
    overwrite: Overwrite = False,
    vectors: Vectors = None,
    seed: Seed = 0,
    window: Window = None,
    step: Step = None,
) -> None:
    """Learn from the library's labelled videos."""
    with Terminal() as terminal:
        results = api.train(
            method,
            output=output,
            force=force,
            overwrite=overwrite,
            vectors=vectors,
            seed=seed,
            window=window,
            step=step,
            progress=terminal,
        )
    rows = []
    for result in results:
        figures = ["" if ap is None else f"{ap:.3f}" for ap in (result.before, result.after)]
        kept = f"not saved, as {result.kept_because}; --force saves it anyway"
        outcome = f"saved to {result.saved}" if result.saved else kept
        rows.append((result.method, *figures, localised(outcome)))
    if rows:
        print_table(("method", "unseen AP before>", "after>", "new model"), rows)
