"""A model or a reel is the old one or the new one, whole, and a rerun leaves no litter."""

import pytest

import gaoneng
from gaoneng import api
from gaoneng.home import home_folder
from gaoneng.methods.models import own_model_path
from tests import sample
from tests.faults.trials import drafts, killed, points, stored, suffering
from tests.reel.videos import expected_numbers, make_video, numbers_of

TRAIN = ["train", "--method", "reaction", "--force"]


@pytest.fixture
def models():
    """The curve by the model in use, the one by its successor, and a way back to the first."""

    def curve():
        return gaoneng.find(sample.NIGHT_MARKET).curve.scores.round(4).tolist()

    curves, path = [], own_model_path("reaction")
    for file in (sample.NOODLES, sample.FILES[0]):
        old = path.read_bytes() if curves else None
        api.index(file, labels=sample.LABELS / f"{file.stem}.txt")
        api.train("reaction", force=True)
        curves.append(curve())
    assert curves[0] != curves[1]
    library = stored()

    def check_and_mend():
        assert curve() in curves
        api.train("reaction", force=True)
        assert (curve(), stored(), drafts(home_folder())) == (curves[1], library, [])

    return lambda: path.write_bytes(old), check_and_mend


def test_train_killed(models):
    reset, check_and_mend = models
    for _ in killed(reset, *TRAIN):
        check_and_mend()


def test_train_on_a_full_disk(models):
    reset, check_and_mend = models
    for size in points(40_000, own_model_path("reaction").stat().st_size):
        reset()
        done = suffering("full", size, *TRAIN)
        (line,) = done.stderr.splitlines()
        assert "reaction.npz" in line
        assert "room" in line
        check_and_mend()


def test_cut_killed(command, tmp_path):
    source, reel, clips = make_video(tmp_path / "film.mp4"), tmp_path / "reel.mp4", tmp_path / "c"
    clips.write_text("0.4 3.2\n6 9.6\n")
    cut, frames = ["cut", source, "--clips", clips, "--overwrite", "-o", reel], source.read_bytes()
    expected = expected_numbers([(0.4, 3.2), (6, 9.6)])
    for _ in killed(lambda: reel.write_bytes(b"old"), *cut):
        assert reel.read_bytes() == b"old" or numbers_of(reel) == expected
        assert command(*cut).status == 0
        assert (numbers_of(reel), source.read_bytes(), drafts(tmp_path)) == (expected, frames, [])
