"""The whole method, with the smallest real models."""

from dataclasses import replace

import pytest

from gaoneng import api
from gaoneng.api import recapping
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.recap import abstractive
from gaoneng.recap.cache import AnswerCache
from gaoneng.recap.candidates import CandidateSentence
from gaoneng.recap.models import SentenceEncoder
from gaoneng.recap.outline import Outline
from gaoneng.recap.reading import read_story
from gaoneng.recap.selecting import select
from gaoneng.recap.summariser import Summariser
from tests.recap.stories import CHINESE, FOUNTAIN, Told, cues_of, saved, srt, word_count

SMALL = "google/flan-t5-small"
OUTLINE = Outline(read_story(FOUNTAIN, None, Told()))


def recap(progress, **options):
    return api.recap(FOUNTAIN, **{"model": SMALL, "checker": "none", **options}, progress=progress)


def sentence(text, order=0, follows=None):
    return CandidateSentence(text, 0, order, 0, 1, follows=follows, written=True)


def test_a_recap_is_written_and_a_second_run_writes_nothing():
    first, second = Told(), Told()
    told = recap(first, words=150, checker=None)
    assert (told.model, first.notes) == (SMALL, [])
    assert 100 < word_count(told.summary) <= 150
    assert "lighthouse" in told.summary
    assert any(not p.quoted and p.text not in OUTLINE.story.text for p in told.passages)
    assert ("Summarising scenes", 0, 5) in first.tasks
    assert recap(second, words=150, checker=None) == told
    assert {task for task, *_ in second.tasks}.isdisjoint(
        {"Summarising scenes", f"Loading {SMALL}"}
    )


def test_each_written_sentence_is_printed_with_a_mark_and_its_source(command):
    out = command("recap", FOUNTAIN, "--model", SMALL, "--checker", "none", "--words", 150).out
    body, sources = out.split(f"\n† {SMALL} wrote these sentences")
    _, *notes = sources.strip().split("\n\n")
    assert "".join(notes).count("†") == body.count("†") > 0
    for note in notes:
        sentences, *lines = note.split("\n  > ")
        assert all(f"†{each.strip()}" in body for each in sentences.split("†")[1:])
        assert lines
        assert all(line.split(": ", 1)[-1] in OUTLINE.story.text for line in lines)


def test_an_interrupted_run_resumes(monkeypatch):
    class Interrupted(Told):
        def update(self, task, done, total):
            if task == "Summarising scenes" and done >= 2:
                raise KeyboardInterrupt

    monkeypatch.setattr(abstractive, "BATCH", 2)
    with pytest.raises(KeyboardInterrupt):
        recap(Interrupted())
    assert len(list((home_folder() / "recaps").iterdir())) == 2
    resumed = Told()
    assert recap(resumed).model == SMALL
    done = [done for task, done, _ in resumed.tasks if task == "Summarising scenes"]
    assert done == [2, 4]


def test_a_model_loads_from_a_folder_and_a_changed_one_starts_afresh(tmp_path):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    folder = tmp_path / "model"
    AutoModelForSeq2SeqLM.from_pretrained(SMALL).save_pretrained(folder)
    with pytest.raises(GaonengError, match="no tokenizer"):
        recap(Told(), model=folder)
    AutoTokenizer.from_pretrained(SMALL).save_pretrained(folder)
    assert recap(Told(), model=folder).model == str(folder)
    assert AnswerCache(str(folder)).get(OUTLINE.sequences[0].dialogue)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(GaonengError, match="safetensors"):
        recap(Told(), model=folder)


def test_a_chat_model_can_summarise():
    chat = Summariser("HuggingFaceTB/SmolLM2-135M-Instruct", Told())
    office, ferry = chat.summarise([OUTLINE.sequences[n].text for n in (1, 3)])
    assert "Summarize" not in office
    assert "contract" in office
    assert "ferry" in ferry


def test_the_checker_drops_what_the_scenes_do_not_say_and_what_leans_on_it():
    true, false = sentence("Mara burns a letter."), sentence("Otto burns the radio.", 1)
    written = [true, false, sentence("He mends the old radio.", 2, follows=false)]
    assert abstractive.CachedChecker(recapping.CHECKER, Told()).entailed(OUTLINE, written) == [true]


def test_a_default_checker_that_cannot_be_had_is_noted(tmp_path, monkeypatch):
    with pytest.raises(GaonengError, match="--checker"):
        recap(Told(), checker=tmp_path)
    monkeypatch.setattr(recapping, "CHECKER", str(tmp_path))
    told = Told()
    assert recap(told, checker=None).model == SMALL
    assert "checked only by their words" in told.notes[0]


def test_the_encoder_keeps_a_thing_from_being_said_twice():
    twice = [
        sentence("The council is closing the lighthouse on Friday."),
        replace(sentence("On Friday the council will shut the lighthouse."), sequence=1),
        sentence("Otto mends the old radio.", 2),
    ]
    assert len(select(twice, OUTLINE, 50)) == 3
    assert len(select(twice, OUTLINE, 50, SentenceEncoder(recapping.ENCODER, Told()))) == 2


def test_a_chosen_model_that_cannot_write_chinese_leads_to_extraction(tmp_path):
    told = Told()
    path = saved(tmp_path, srt(cues_of(CHINESE)))
    assert api.recap(path, model=SMALL, progress=told) == api.recap(path)
    assert f"{SMALL} cannot write Chinese" in told.notes[0]


def test_an_encoder_is_refused_as_a_summariser():
    with pytest.raises(GaonengError, match="neither a summarising model nor a chat model"):
        recap(Told(), model=recapping.ENCODER)
