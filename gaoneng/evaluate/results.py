"""One method's results on one set of videos, over one or more seeds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields, replace
from functools import cached_property
from statistics import stdev
from typing import Any, NamedTuple, Self

import numpy as np

from gaoneng.evaluate import protocols, uncertainty
from gaoneng.evaluate.protocols import Figures, Judged, Prediction
from gaoneng.timeline.windows import Windowing


class PairedTest(NamedTuple):
    """Of a method's AP against the best method's, video by video."""

    best: str
    p: float
    p_holm: float


@dataclass(frozen=True, eq=False)
class Results:
    method: str
    protocol: str
    windowing: Windowing
    runs: Sequence[list[Prediction]]
    """One for each seed."""
    set: str = ""
    """The name of the folder that was tested on, if any."""
    trained_on: str = ""
    """That of the folders that were learnt from, if they were others."""
    test: PairedTest | None = None
    """None for the best method, and where there is only one video."""

    @property
    def predictions(self) -> list[Prediction]:
        """Of the first seed."""
        return self.runs[0]

    @cached_property
    def _judged(self) -> list[dict[str, list[Judged]]]:
        """For each run, by video."""
        runs = []
        for predictions in self.runs:
            by_video = defaultdict(list)
            for judged in protocols.judge(predictions, self.protocol, self.windowing):
                by_video[judged.video].append(judged)
            runs.append(dict(by_video))
        return runs

    @property
    def videos(self) -> list[str]:
        return sorted(self._judged[0])

    def _each_run(self, videos: Sequence[str]) -> list[Figures]:
        measure = protocols.FIGURES[self.protocol]
        return [measure([each for name in videos for each in run[name]]) for run in self._judged]

    def _mean(self, videos: Sequence[str]) -> list[float]:
        return list(map(float, np.mean(list(map(astuple, self._each_run(videos))), 0)))

    def figures(self, video: str | None = None) -> Figures:
        """On all the labelled videos, or on one. They are means over the seeds."""
        return Figures(*self._mean([video] if video else self.videos))

    @cached_property
    def margins(self) -> dict[str, float]:
        """Half the width of each figure's 95% interval over videos. One video gives none."""
        videos = self.videos
        if len(videos) < 2:
            return {}
        each = [self._mean(videos[:out] + videos[out + 1 :]) for out in range(len(videos))]
        names = [field.name for field in fields(Figures)]
        margins = dict(zip(names, uncertainty.margins(each).tolist(), strict=True))
        if self.protocol == "shuffled":  # ten windows of them all: the jackknife does not hold
            del margins["p_at_10"]
        return margins

    @property
    def chance(self) -> float:
        """The AP of equal scores, which is the share of highlights."""
        judged = [each for video in self._judged[0].values() for each in video]
        return protocols.chance_ap(judged, self.protocol)

    def as_dict(self, video: str | None = None) -> dict[str, Any]:
        """What `gaoneng compare --json` prints."""
        names = {"set": self.set, "trained_on": self.trained_on, "video": video}
        figures = asdict(self.figures(video))
        row = {"method": self.method, "protocol": self.protocol}
        row |= {key: name for key, name in names.items() if name} | figures
        if video:
            return row
        return row | {
            "videos": len(self.videos),
            "seeds": len(self.runs),
            "chance_ap": self.chance,
            "intervals": {
                name: [max(figures[name] - half, 0.0), min(figures[name] + half, 1.0)]
                for name, half in self.margins.items()
            },
            **(self.test._asdict() if self.test else {}),
            **(
                {"ap_seed_sd": stdev(run.ap for run in self._each_run(self.videos))}
                if self.runs[1:]
                else {}
            ),
        }

    def with_test(self, test: PairedTest | None) -> Self:
        tested = replace(self, test=test)
        vars(tested)["_judged"] = self._judged  # choosing each video's clips again would be slow
        return tested


def tested_against_best[AnyResults: Results](results: Sequence[AnyResults]) -> list[AnyResults]:
    """The results of several methods on the same videos."""
    if len(results) < 2 or len(results[0].videos) < 2:
        return list(results)
    best = max(results, key=lambda result: result.figures().ap)
    ps = {
        result: uncertainty.paired_p(
            [best.figures(video).ap - result.figures(video).ap for video in best.videos]
        )
        for result in results
        if result is not best
    }
    corrected = uncertainty.holm(ps)
    return [
        result.with_test(PairedTest(best.method, ps[result], corrected[result]))
        if result in ps
        else result
        for result in results
    ]
