"""`gaoneng embed`, and its three commands."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from click import Group

from gaoneng import api
from gaoneng.cli.options import Json, Overwrite, Seed, duration
from gaoneng.cli.parameters import Argument, Option, command_of
from gaoneng.cli.terminal import Terminal, harmless, print_json, print_table

VectorFile = Annotated[Path, Argument(metavar="VECTORS", description="In word2vec's text format.")]
Encoding = Annotated[str | None, Option(metavar="NAME", description="Of the table, such as big5.")]
Count = int | None


@dataclass(frozen=True)
class TrainOptions:
    """Named as the keywords of `api.embed`."""

    images: Annotated[Path | None, Option(metavar="DIR", description="The captions' pictures.")] = (
        None
    )
    library: Annotated[
        bool, Option("--library", description="Learn from the library's frames and comments.")
    ] = False
    model: Annotated[
        str,
        Option(
            metavar="NAME", description="contrastive, contrastive-text, a, b, c, text or skipgram."
        ),
    ] = "contrastive"
    epochs: Annotated[
        Count,
        Option(metavar="N", description="At most; it stops when validation loss stops falling."),
    ] = None
    dimensions: Annotated[
        Count,
        Option(metavar="N", description="Of a vector. [default: 200 for contrastive, else 128]"),
    ] = None
    units: Annotated[
        Count, Option(metavar="N", description="Of the GRU; the paper's has 512. [default: 128]")
    ] = None
    share: Annotated[bool, Option(description="Tie the GRU's softmax to its embeddings.")] = True
    cnn: Annotated[
        str | None,
        Option(
            metavar="NAME",
            description="A Hugging Face name or a folder. [default: microsoft/resnet-50]",
        ),
    ] = None
    shuffle_pictures: Annotated[
        bool,
        Option("--shuffle-pictures", description="A control: give sentences the wrong pictures."),
    ] = False
    min_words: Annotated[
        Count,
        Option(metavar="N", description="Drop shorter sentences. [default: 4; 1 with --library]"),
    ] = None
    max_overlap: Annotated[
        float,
        Option(metavar="SHARE", description="Drop a sentence more like another of its picture."),
    ] = 0.9
    min_count: Annotated[int, Option(metavar="N", description="Rarer words get no vector.")] = 5
    every: Annotated[float | None, duration("--every", "Between frames. [default: 4]")] = None
    lag: Annotated[
        float | None, duration("--lag", "From a frame to its comments. [default: 0; chat 10]")
    ] = None
    seed: Seed = 0
    overwrite: Overwrite = False
    encoding: Encoding = None


def train(
    captions: Annotated[
        Path | None,
        Argument(metavar="[CAPTIONS]", description="A picture's file name and a sentence."),
    ] = None,
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", description="The vectors.")],
    options: TrainOptions,
    as_json: Json = False,
) -> None:
    """Learn word vectors. Run it again to resume."""
    given = {name: value for name, value in asdict(options).items() if value is not None}
    with Terminal() as terminal:
        made = api.embed(captions, output=output, **given, progress=terminal)
    if as_json:
        print_json(asdict(made))
    else:
        pictures = f" and {made.pictures:,} pictures" if made.pictures else ""
        print(
            f"{harmless(made.output)}: {made.words:,} words of {made.dimensions} numbers, from "
            f"{made.sentences:,} sentences{pictures}, at epoch {made.best_epoch} of {made.epochs}"
        )


def evaluate(
    vectors: VectorFile,
    golds: Annotated[
        list[Path], Argument(metavar="GOLD...", description="Scored pairs of words, or triplets.")
    ],
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Measure vectors against people's judgements."""
    with Terminal() as terminal:
        results = api.evaluate_vectors(vectors, golds, encoding=encoding, progress=terminal)
    rows = []
    for gold, result in zip(golds, results, strict=True):
        if as_json:
            print_json({"gold": str(gold), **asdict(result)})
        covered = f"{result.covered:,} of {result.total:,} {result.kind}"
        triplets = f"{result.triplets:,}{' derived' * (result.kind == 'pairs')}"
        spearman, accuracy = (
            "" if figure is None else f"{figure:.3f}"
            for figure in (result.spearman, result.accuracy)
        )
        rows.append((gold.name, covered, spearman, triplets, accuracy))
    if not as_json:
        print_table(("gold", "covered", "Spearman>", "triplets", "accuracy>"), rows)


def similar(
    vectors: VectorFile,
    word: Annotated[list[str], Argument(metavar="WORD", description="A word, or a phrase.")],
    top: Annotated[int, Option(metavar="N", description="How many words.")] = 10,
    as_json: Json = False,
) -> None:
    """Show the words nearest to one."""
    with Terminal() as terminal:
        nearest = api.similar_words(vectors, " ".join(word), top=top, progress=terminal)
    if as_json:
        for near, cosine in nearest:
            print_json({"word": near, "cosine": cosine})
    else:
        print_table(("word", "cosine>"), ((near, f"{cosine:.3f}") for near, cosine in nearest))


def embed() -> Group:
    return Group(
        "embed",
        [command_of("train", train), command_of("eval", evaluate), command_of("similar", similar)],
        help="Learn word vectors from pictures, and look into them.",
        no_args_is_help=False,
    )
