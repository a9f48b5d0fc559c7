"""The models that check and weigh sentences."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from gaoneng.numerics import Floats
from gaoneng.pretrained import Pretrained
from gaoneng.progress import Progress


def fastest_type() -> torch.dtype:
    """bfloat16 if the processor supports it. Elsewhere it is far slower than float32."""
    has: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32


class TextModel(Pretrained):
    REMEDY = "or check the network. Without --rewrite, no model is needed"


class Checker(TextModel):
    """A model of entailment, which says how likely a claim is to follow from its evidence."""

    MOST_TOKENS = 384

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--checker", progress)
        labels = {label.lower(): at for at, label in self.config.id2label.items()}
        if "entailment" not in labels:
            raise self._refusal("it is not a model of entailment")
        self._entailment = int(labels["entailment"])
        kind = transformers.AutoModelForSequenceClassification
        self._model = self._weights(kind, dtype=fastest_type())  # CTranslate2 has no DeBERTa

    @torch.inference_mode()
    def __call__(self, evidence: str, claim: str) -> float:
        pair = self.tokenizer(
            evidence, claim, truncation=True, max_length=self.MOST_TOKENS, return_tensors="pt"
        )
        return float(self._model(**pair).logits[0].float().softmax(0)[self._entailment])


class SentenceEncoder(TextModel):
    """A BERT-family model that turns each text into a vector."""

    BATCH = 32
    MOST_TOKENS = 96

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--encoder", progress)
        if self.config.is_encoder_decoder or self.tokenizer.pad_token is None:
            raise self._refusal("it is not a BERT-family encoder")
        self._model = self._weights(transformers.AutoModel, dtype=torch.float32)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text: the mean of its tokens' states."""
        vectors = np.zeros((len(texts), self.config.hidden_size))
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        for start in self._progress.track("Weighing sentences", range(0, len(order), self.BATCH)):
            rows = order[start : start + self.BATCH]
            batch = self.tokenizer(
                [texts[row] for row in rows],
                padding=True,
                truncation=True,
                max_length=self.MOST_TOKENS,
                return_tensors="pt",
            )
            states = self._model(**batch).last_hidden_state * batch.attention_mask[..., None]
            vectors[rows] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
        return vectors
