"""What `find` picks on real nights of live chat: python -m benchmarks.live FOLDER [--draw N]

Each night is a .json.gz whose records may have `entry`, the platform's own mark of a gift storm or
a lottery entry. The checks use that mark and plain patterns, and none of gaoneng's own rules.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import gaoneng
from benchmarks.timing import print_table
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock

LAG = 10  # seconds that a clip's comments run on after it
GOODBYE = re.compile(r"^[8８]{2,}\W*$|晚安|拜拜|再见|明天见|下播|才[八8]点")
SIGN_OFF_SHARE, ENTRY_SHARE = 0.15, 0.1  # of a clip's comments
SHOWN_COMMENTS = 10


class Picked(NamedTuple):
    night: str
    clip: Clip
    records: list[dict[str, Any]]
    at_limit: bool

    def share(self, matching: int) -> float:
        return matching / max(len(self.records), 1)

    @property
    def is_storm(self) -> bool:
        return self.share(sum("entry" in record for record in self.records)) > ENTRY_SHARE

    @property
    def is_sign_off(self) -> bool:
        goodbyes = sum(bool(GOODBYE.search(record["content"])) for record in self.records)
        return self.share(goodbyes) > SIGN_OFF_SHARE


def picked(path: Path) -> list[Picked]:
    records = json.loads(gzip.decompress(path.read_bytes()))["comments"]
    found = gaoneng.find(path)
    return [
        Picked(
            found.video.name,
            clip,
            [record for record in records if clip.start <= record["time"] < clip.end + LAG],
            clip.span.length >= found.curve.longest - 1,
        )
        for clip in found.clips
    ]


def figures(name: str, clips: list[Picked]) -> list[str]:
    def percent(matching: int) -> str:
        return f"{matching / len(clips):.0%}"

    return [
        name,
        str(len(clips)),
        str(sum(each.is_storm for each in clips)),
        str(sum(each.is_sign_off for each in clips)),
        percent(sum(each.at_limit for each in clips)),
        percent(sum(each.clip.reaction == "shock" for each in clips)),
    ]


def print_for_reading(each: Picked) -> None:
    texts = Counter(re.sub(r"(.)\1{2,}", r"\1\1", record["content"]) for record in each.records)
    clip = each.clip
    print(f"{each.night} {clock(clip.start)} {clip.span.length:.0f} s «{clip.title}»")
    print("   ", " ".join(f"{text}×{n}" for text, n in texts.most_common(SHOWN_COMMENTS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", type=int, default=0, help="print this many held-back clips")
    arguments = parser.parse_args()
    nights = [picked(path) for path in sorted(arguments.folder.glob("*.json.gz"))]
    every = [each for night in nights for each in night]
    held_back = [each for night in nights[1::3] for each in night]
    print_table(
        ["nights", "clips", "storms or lotteries", "sign-offs", "at the limit", "shock"],
        [figures("all", every), figures("held back", held_back)],
    )
    for each in random.Random(1).sample(held_back, arguments.draw):
        print_for_reading(each)


if __name__ == "__main__":
    main()
