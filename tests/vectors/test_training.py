"""`gaoneng embed train`, with the real CNN."""

import os
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from gaoneng import api
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.methods.network import repeatable
from gaoneng.text.vectors import read_vectors
from gaoneng.vectors import checkpoint, cnn
from gaoneng.vectors.corpus import Corpus
from gaoneng.vectors.frames import Frame, Projector, moments
from gaoneng.vectors.learner import TrainingSet
from gaoneng.vectors.pictures import Photograph
from gaoneng.vectors.recipe import Recipe
from gaoneng.vectors.recurrent import Recurrent
from tests.reel.videos import ffmpeg
from tests.sample import Heard, video_of, write_json
from tests.shared import DATA, needs_shared
from tests.vectors.album import likeness, make_album, pattern


@pytest.fixture(scope="module")
def seen_album(tmp_path_factory):
    make_album(folder := tmp_path_factory.mktemp("album"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAONENG_HOME", str(folder / "home"))
        api.embed(folder / "captions.tsv", images=folder, output=folder / "first.vec", epochs=1)
    return folder


@pytest.fixture
def album(seen_album, own_library):
    """With its features already in the test's cache."""
    (cache := home_folder() / "vision").mkdir(parents=True)
    shutil.copy(seen_album / "home" / "vision" / "features.sqlite", cache)
    return seen_album


@pytest.fixture
def train(album, tmp_path):
    def run(**options):
        options = {"images": album, "dimensions": 16, "progress": Heard(), **options}
        made = api.embed(album / "captions.tsv", output=tmp_path / "out.vec", **options)
        return made, read_vectors(tmp_path / "out.vec")

    return run


def runs():
    return list((home_folder() / "vision" / "runs").glob("*"))


@pytest.mark.parametrize("model", ["contrastive", "a"])
def test_pictures_teach_what_the_text_cannot(train, monkeypatch, model):
    monkeypatch.setattr("gaoneng.vectors.recurrent.BATCH", 16)
    seen, shuffled = (
        likeness(train(model=model, shuffle_pictures=control)[1]) for control in (False, True)
    )
    assert seen > max(shuffled, 0) + 0.02


@pytest.mark.parametrize("model", ["contrastive-text", "text", "skipgram"])
def test_a_model_of_text_needs_no_pictures(train, model):
    made, vectors = train(model=model, images=None)
    assert (made.pictures, made.sentences, vectors.table.shape[1]) == (0, 120, 16)
    assert vectors.nearest(["stripes"], 1)[0][1] > 0.3


@pytest.mark.parametrize(("model", "moved"), [("b", "gru.weight_hh_l0"), ("c", "embeddings")])
def test_the_picture_pulls_in_training_and_is_left_out_of_validation(model, moved):
    corpus = Corpus.of([[["one", "two"]], [["two", "one", "two"]], [["one", "one"]]], 1)
    features = np.random.default_rng(0).integers(0, 256, (3, 8), np.uint8)

    def pulled(features):
        with repeatable(0):
            network = Recurrent(TrainingSet(Recipe(model), corpus, features))
            network.loss(np.arange(3)).backward()
        return {name: p.grad for name, p in network.named_parameters()}, network.validation_loss()

    (one, loss), (other, same_loss) = pulled(features), pulled(features[::-1])
    assert not one[moved].equal(other[moved])
    assert one["gru.weight_hh_l0"].equal(other["gru.weight_hh_l0"]) == (model == "c")
    assert one["decoder.weight"].equal(other["decoder.weight"])
    assert loss == same_loss


def test_sharing_ties_the_softmax_to_the_embeddings():
    """A word that is only ever predicted, and never read, can then still learn."""
    corpus = Corpus.of([[["one", "two"]], [["two", "one"]], [["one", "one"]]], 1)
    for share in (True, False):
        model = Recurrent(
            TrainingSet(Recipe("text", share=share), corpus, np.zeros((3, 0), np.uint8))
        )
        model.loss(np.arange(3)).backward()
        end_mark = model.embeddings.grad[-2]
        assert bool(end_mark.any()) == share


def test_it_stops_when_the_loss_does_and_keeps_the_best_epoch(train):
    made, vectors = train(epochs=500)
    assert made.epochs == made.best_epoch + 3 < 500
    assert made.losses[made.best_epoch - 1] == pytest.approx(min(made.losses), abs=0.001)
    assert not runs()
    assert train(epochs=made.best_epoch)[1].digest == vectors.digest


class Interrupting(Heard):
    def update(self, task, done, total):
        if task == "Epoch 3":
            raise KeyboardInterrupt


@pytest.mark.parametrize("model", ["contrastive", "a", "skipgram"])
def test_a_resumed_run_is_the_unbroken_one(train, tmp_path, model):
    with pytest.raises(KeyboardInterrupt):
        train(model=model, epochs=4, progress=Interrupting())
    assert not (tmp_path / "out.vec").exists()
    made, resumed = train(model=model, epochs=4, progress=(heard := Heard()))
    assert "Resuming after epoch 2" in heard
    shutil.rmtree(home_folder() / "vision" / "runs")
    again, unbroken = train(model=model, epochs=4)
    assert (again, unbroken.digest) == (made, resumed.digest)
    assert train(model=model, epochs=4, seed=1)[1].digest != resumed.digest


def test_only_a_whole_checkpoint_of_the_same_run_is_resumed(train, monkeypatch):
    def resumes(**options):
        train(progress=(heard := Heard()), **options)
        return "Resuming" in heard

    assert [resumes(epochs=epochs) for epochs in (1, 2, 1)] == [False, True, False]
    (saved,) = runs()
    saved.write_bytes(saved.read_bytes()[:5000])
    assert not resumes(epochs=1)
    assert not resumes(epochs=1, min_count=20)
    monkeypatch.setattr(checkpoint, "VERSION", 0)
    monkeypatch.setattr(checkpoint, "MOST_RUNS", 2)
    assert not resumes(epochs=1)
    assert len(runs()) == 2


def test_features_are_computed_once_and_bad_pictures_named(album, tmp_path, monkeypatch, command):
    shutil.copytree(album, moved := tmp_path / "moved")
    (moved / "0-0.png").unlink()
    (moved / "1-0.png").write_bytes((moved / "1-0.png").read_bytes()[:100])
    pattern(2, np.random.default_rng(9)).save(moved / "2-0.png")
    shown, real = [], cnn.Cnn.__call__
    monkeypatch.setattr(cnn.Cnn, "__call__", lambda self, new: shown.extend(new) or real(self, new))
    line = "embed", "train", moved / "captions.tsv", "--images", moved, "--epochs", 1
    outcome = command(*line, "-o", tmp_path / "out.vec", "--json")
    assert (outcome.rows[0]["pictures"], outcome.rows[0]["sentences"], len(shown)) == (38, 114, 1)
    assert "0-0.png does not exist" in outcome.err
    assert "1-0.png is not a picture, or is damaged" in outcome.err


def test_a_network_of_ones_own_gets_its_own_features(train, tmp_path):
    from transformers import BertConfig, ResNetConfig, ResNetModel

    small = ResNetConfig(embedding_size=8, hidden_sizes=[8, 40], depths=[1, 1], layer_type="basic")
    ResNetModel(small).save_pretrained(tmp_path / "cnn")
    assert train(epochs=1, cnn=tmp_path / "cnn")[1].digest != train(epochs=1)[1].digest
    BertConfig().save_pretrained(tmp_path / "bert")
    with pytest.raises(GaonengError, match=r"not a model of pictures.*--cnn"):
        train(cnn=tmp_path / "bert")


def test_photographs_are_read_as_they_look(tmp_path):
    def looks(image, name, **options):
        image.save(tmp_path / name, **options)
        return np.asarray(Photograph(tmp_path / name).image(160))

    (sideways := Image.Exif())[0x112] = 6
    assert looks(Image.new("CMYK", (30, 20)), "turned.jpg", exif=sideways).shape == (30, 20, 3)
    assert looks(Image.new("RGBA", (9, 9)), "clear.png").min() == 255
    assert looks(Image.new("I;16", (9, 9), 257 * 100), "deep.png").max() == 100


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--model d", "--model is one of"),
        ("--model skipgram --no-share", "go with --model a"),
        ("--model text --shuffle-pictures", "sees no pictures"),
        ("--model a --units 100000", "--units is from 2 to 2,048"),
        ("--max-overlap nan", "--max-overlap is from"),
        ("--min-words 20", "or lower it"),
        ("--min-count 999", "lower --min-count"),
        ("--library", "either a file of captions"),
        ("--every 2", "go with --library"),
        ("--images nowhere", "nowhere holds no picture"),
        ("--cnn ./nowhere", "is not a folder"),
        ("-o captions.tsv --overwrite", "one of the inputs"),
        ("-o captions.tsv/out.vec", "cannot be written"),
    ],
)
def test_mistakes_get_one_line(album, command, monkeypatch, options, cause):
    monkeypatch.chdir(album)
    line = f"embed train captions.tsv --images . -o out.vec {options}"
    assert cause in command(*line.split()).refusal


def test_without_the_extra_the_install_command_is_named(album, command, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    line = "embed", "train", album / "captions.tsv", "--images", album, "-o", album / "out.vec"
    assert '".[vision]"' in command(*line).refusal


def test_comments_go_to_the_frame_just_before_them():
    video = video_of([(0.5, "甲"), (3.9, "乙"), (4, "丙"), (13, "丁")])
    assert list(moments(video, 4, None)) == [(0, ["甲", "乙"]), (4, ["丙"]), (12, ["丁"])]
    assert list(moments(video, 2, 3.5)) == [(0, ["乙", "丙"]), (8, ["丁"])]


def test_the_library_teaches_what_its_frames_show(tmp_path, command):
    names = [("条纹", "栏杆"), ("格子", "瓷砖"), ("雪花", "噪声")]
    random, rows = np.random.default_rng(0), []
    (folder := tmp_path / "videos").mkdir()
    for shot in range(24):
        pattern(shot % 3, random).save(tmp_path / f"{shot}.png")
        name = names[shot % 3][shot // 3 % 2]
        said = [f"这是{name}", f"好看的{name}", f"又见{name}啊"]
        rows += [(4 * shot + 1 + at, text, f"fan{shot}-{at}") for at, text in enumerate(said)]
    film = folder / "film.mp4"
    ffmpeg("-r 1/4 -i", tmp_path / "%d.png", "-vf fps=5 -g 33 -pix_fmt yuv420p", film)
    write_json(folder / "film.json", [*rows, (500, "片尾之后", "late")])
    write_json(folder / "unseen.json", rows[:9])
    write_json(folder / "gone.json", rows[9:20])
    shutil.copy(film, folder / "gone.mp4")
    train = "embed", "train", "--library", "-o", tmp_path / "out.vec", "--json"
    assert "library is empty" in command(*train).refusal
    api.index(folder / "unseen.json", progress=Heard())
    assert "no video in the library has a video file" in command(*train).refusal
    api.index(folder, progress=Heard())
    (folder / "gone.mp4").unlink()

    outcome = command(*train)
    assert (outcome.rows[0]["pictures"], outcome.rows[0]["sentences"]) == (24, 72)
    assert "gone.mp4 does not exist" in outcome.err
    assert likeness(read_vectors(tmp_path / "out.vec"), names) > 0.1

    with Projector() as projector:
        frame = Frame(projector, film, 8.0)
        shown, source = frame.image(96), Image.open(tmp_path / "2.png")
        assert np.corrcoef(*(np.ravel(i.convert("L")) for i in (shown, source)))[0, 1] > 0.9
        before = frame.cache_key()
        os.utime(film, (0, 0))
        assert frame.cache_key() != before


@needs_shared
def test_real_chinese_captions_train(tmp_path):
    lines = (DATA / "flickr8k" / "captions_zh.tsv").read_bytes().splitlines(keepends=True)
    (captions := tmp_path / "captions.tsv").write_bytes(b"".join(lines[:5000]))
    api.embed(captions, output=tmp_path / "out.vec", model="contrastive-text", epochs=3)
    assert "小女孩" in dict(api.similar_words(tmp_path / "out.vec", "女孩"))


def test_vectors_that_gaoneng_did_not_write_are_replaced_only_if_told_to(album, command, tmp_path):
    theirs = tmp_path / "fasttext.vec"
    theirs.write_text("1 2\ncat 0.1 0.2\n")
    train = "embed", "train", album / "captions.tsv", "--model", "skipgram", "--epochs", 1, "-o"
    assert "--overwrite" in command(*train, theirs).refusal
    assert theirs.read_text() == "1 2\ncat 0.1 0.2\n"
    assert command(*train, theirs, "--overwrite").status == command(*train, theirs).status == 0
