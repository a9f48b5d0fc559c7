"""Options that several commands share."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from gaoneng.cli.parameters import BadParameter, Option

if TYPE_CHECKING:
    from gaoneng.api.following import Waits
    from gaoneng.comments import Reading


def seconds(text: str) -> float:
    from gaoneng.comments.clock import parse_time

    try:
        return parse_time(str(text))
    except ValueError:
        raise BadParameter(f"{text!r} is not a time; write it like 90, 1:30 or 5m") from None


def signed_seconds(text: str) -> float:
    return -seconds(text[1:]) if text.startswith("-") else seconds(text.removeprefix("+"))


def duration(name: str, help_text: str) -> Any:
    return Option(name, parser=seconds, metavar="TIME", description=help_text)


Json = Annotated[bool, Option("--json", description="Print one JSON object a line.")]
EditorFormat = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        description="For an editor: labels, losslesscut, edl, fcpxml, fcpx, otio, chapters or srt.",
    ),
]
Overwrite = Annotated[
    bool, Option("--overwrite", description="Replace a file that gaoneng did not write.")
]
Solr = Annotated[
    str | None,
    Option(
        metavar="URL",
        description="A Solr core or collection to use in place of the embedded engine. "
        "[default: GAONENG_SOLR_URL]",
    ),
]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        description="A Dask scheduler, whose workers do the heavy work. [default: GAONENG_CLUSTER]",
    ),
]
Window = Annotated[
    int | None, Option(metavar="S", description="Seconds in a window. [default: 30]")
]
Step = Annotated[
    int | None, Option(metavar="S", description="Seconds between windows. [default: 15]")
]
Seed = Annotated[int, Option(ge=0, le=2**31 - 1, metavar="N", description="Seed of all chance.")]
Vectors = Annotated[
    Path | None,
    Option(
        metavar="FILE", description="Word vectors for the word2vec methods, as from embed train."
    ),
]
Cookies = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        description="Your browser's cookies.txt, for what a site serves only to accounts. "
        "[default: GAONENG_COOKIES]",
    ),
]
Join = Annotated[
    bool | None,
    Option(
        "--join/--no-join",
        description="All are parts of one video; or none are. "
        "[default: a folder's nights are joined]",
    ),
]
SpeechModel = Annotated[
    str | None,
    Option(
        metavar="NAME",
        description="Whisper's size, a Hugging Face name or a folder. "
        "[default: small; with a GPU, large-v3-turbo]",
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", description="What is spoken, as zh or en. [default: detected]"),
]
Lengths = Annotated[
    str | None,
    Option(metavar="TIME,...", description="With --join: each part's length, as in 1:00:00,59:30."),
]
Host = Annotated[
    str, Option(metavar="ADDRESS", description="0.0.0.0 lets other machines in, with the token.")
]
AllowHost = Annotated[
    list[str] | None,
    Option(
        metavar="NAME", description="Another name of this server, as behind a proxy; repeatable."
    ),
]
Since = Annotated[
    str | None,
    Option(metavar="DATE", description="Leave out nights before 2024-03-01, or 3d ago."),
]
RoomsFile = Annotated[
    Path | None,
    Option(
        metavar="FILE", description="Options for each room. [default: rooms.toml in GAONENG_HOME]"
    ),
]


def part_lengths(lengths: str | None, join: bool | None) -> list[float] | None:
    if lengths and not join:
        raise BadParameter("--lengths goes with --join")
    return [seconds(length) for length in lengths.split(",")] if lengths else None


@dataclass(frozen=True)
class ReadOptions:
    offset: Annotated[
        float | None,
        Option(
            parser=signed_seconds,
            metavar="TIME",
            description="Added to every comment's time; may be negative.",
        ),
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", description="Of CSV, ASS and label files, such as big5.")
    ] = None
    time_column: Annotated[
        str | None, Option(metavar="NAME", description="A table's column of times in the video.")
    ] = None
    text_column: Annotated[
        str | None, Option(metavar="NAME", description="A table's column of text.")
    ] = None
    time_unit: Annotated[
        str | None,
        Option(
            metavar="UNIT",
            description="Of a table's times: ms, tenths, s, min, 1/30, mm:ss, time-of-day "
            "and others.",
        ),
    ] = None

    def reading(self) -> Reading:
        from gaoneng.comments import Reading

        return Reading(
            self.offset, self.encoding, self.time_column, self.text_column, self.time_unit
        )


@dataclass(frozen=True)
class FindOptions:
    """Named as the keywords of `api.find`."""

    top: Annotated[
        int | None, Option(ge=1, metavar="N", description="How many clips. [default: 10]")
    ] = None
    length: Annotated[
        float | None, duration("--length", "The longest clip. [default: 90, or 5m in live chat]")
    ] = None
    total: Annotated[float | None, duration("--total", "Fill this much time, as in 5m.")] = None
    everything: Annotated[
        bool, Option("--all", description="Everything over the method's threshold.")
    ] = False
    before: Annotated[float, duration("--before", "Start each clip this much earlier.")] = 0
    after: Annotated[float, duration("--after", "End each clip this much later.")] = 0
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            description="reaction, count, tfidf, nearest, word2vec, word2vec-weighted, doc2vec, "
            "or your own as FILE.py:Class. [default: reaction]",
        ),
    ] = None
    model: Annotated[
        Path | None, Option(metavar="FILE", description="A model written by train -o.")
    ] = None
    vectors: Vectors = None
    kind: Annotated[
        str | None,
        Option(
            metavar="film|live",
            description="Danmaku or live chat. [default: told from the comments]",
        ),
    ] = None
    window: Window = None
    step: Step = None
    solr: Solr = None
    sync: Annotated[
        bool, Option("--sync", description="First line the comments up with the speech.")
    ] = False
    speech_model: SpeechModel = None

    def given(self) -> dict[str, Any]:
        return dict(asdict(self).items() - asdict(FindOptions()).items())


@dataclass(frozen=True)
class WaitOptions:
    """Named as the fields of `Waits`."""

    quiet: Annotated[
        float | None,
        duration("--quiet", "A file that is never closed ends after this silence. [default: 10m]"),
    ] = None
    next_part: Annotated[
        float | None,
        duration("--wait", "How long to wait for a next part. [default: 5m; with --follow, 15]"),
    ] = None

    def changed(self, waits: Waits) -> Waits:
        return replace(waits, **{name: it for name, it in vars(self).items() if it is not None})
