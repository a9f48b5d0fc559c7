"""The methods that rank through an engine."""

import pytest

from gaoneng import api
from gaoneng.api.workspace import opened
from gaoneng.methods.nearest import Nearest
from gaoneng.methods.tfidf import Tfidf
from gaoneng.progress import Progress
from tests import sample


@pytest.mark.parametrize(("chosen", "tolerance"), [(Tfidf, 1e-4), (Nearest, 0.05)])
def test_a_video_that_the_library_lacks_is_ranked_as_if_it_had_it(engine_url, chosen, tolerance):
    video = sample.example_of(sample.NIGHT_MARKET).video

    def scores():
        with opened(None, Progress()) as workspace:
            method = chosen(workspace.setup(chosen, None, None))
            method.fit(workspace.labelled())
            return method.curve(video).scores

    api.index([file for file in sample.FILES if file != sample.NIGHT_MARKET], labels=sample.LABELS)
    outside = scores()
    assert len(api.videos()) == 5
    api.index(sample.NIGHT_MARKET)
    assert abs(outside - scores()).mean() < tolerance * outside.mean()
