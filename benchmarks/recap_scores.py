"""Scoring a recap against a plot summary, and a choice of scenes against labels."""

import random
from collections.abc import Collection
from functools import cache, cached_property
from typing import Any

import numpy as np
from rouge_score import rouge_scorer, tokenizers

from benchmarks.recap_films import Film
from gaoneng.recap.language import sentences_of

ROUGES = ("rouge1", "rouge2", "rougeLsum")
DRAWS = 200


@cache
def _scorer() -> Any:
    tokenizer = tokenizers.DefaultTokenizer(use_stemmer=True)
    tokenizer.tokenize = cache(tokenizer.tokenize)
    return rouge_scorer.RougeScorer(ROUGES, tokenizer=tokenizer)


def _sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in sentences_of(line)]


@cache
def rouge(recap: str, summary: str) -> list[float]:
    scores = _scorer().score(*("\n".join(_sentences(text)) for text in (summary, recap)))
    return [100 * scores[name].fmeasure for name in ROUGES]


class BertScore:
    """F1 of greedy matching on layer 10 of roberta-base, with no IDF and no rescaling.

    The bert-score package cuts a text at 512 tokens, which would drop the second half of every
    recap. Here a text is encoded in pieces of whole sentences, and all its tokens are matched.
    """

    MODEL, LAYER, PIECE_WORDS = "FacebookAI/roberta-base", 10, 200

    def __init__(self) -> None:
        self._vectors = cache(self._encode)

    def __call__(self, recap: str, summary: str) -> float:
        cosines = self._vectors(recap) @ self._vectors(summary).T
        precision, recall = cosines.max(axis=1).mean(), cosines.max(axis=0).mean()
        return float(200 * precision * recall / (precision + recall))

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        from gaoneng.recap.models import fastest_type

        model = AutoModel.from_pretrained(
            self.MODEL, num_hidden_layers=self.LAYER, dtype=fastest_type(), use_safetensors=True
        )
        return AutoTokenizer.from_pretrained(self.MODEL), model.requires_grad_(False)

    def _encode(self, text: str) -> Any:
        tokenizer, model = self._parts
        pieces = [""]
        for sentence in _sentences(text):
            if len(pieces[-1].split()) > self.PIECE_WORDS:
                pieces.append("")
            pieces[-1] += f" {sentence}"
        encoded = (tokenizer(piece, return_tensors="pt", truncation=True) for piece in pieces)
        states = np.concatenate([model(**ids)[0][0, 1:-1].float().numpy() for ids in encoded])
        return states / np.linalg.norm(states, axis=1, keepdims=True)


def scene_scores(film: Film, chosen: Collection[int]) -> list[float]:
    """Precision and recall of the salient scenes, and the share of turning points; else NaN."""
    salient = set(film.labels.get("salient_scenes", ()))
    points = film.labels.get("turning_point_scenes")
    hits = len(salient.intersection(chosen))
    return [
        100 * hits / len(chosen) if salient else np.nan,
        100 * hits / len(salient) if salient else np.nan,
        100 * np.mean([any(s in chosen for s in point) for point in points]) if points else np.nan,
    ]


def random_scene_scores(film: Film, count: int) -> list[float]:
    scenes, chance = range(len(film.labels["scene_start_lines"])), random.Random(0)
    draws = [scene_scores(film, set(chance.sample(scenes, count))) for _ in range(DRAWS)]
    return np.mean(draws, axis=0).tolist()


def longest_scenes(film: Film, count: int) -> set[int]:
    starts = film.labels["scene_start_lines"]
    lengths = np.diff(starts, append=film.script.read_bytes().count(b"\n"))
    return set(np.argsort(-lengths, kind="stable")[:count].tolist())
