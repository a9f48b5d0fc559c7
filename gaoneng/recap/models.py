"""Models, loaded by name from Hugging Face or from a folder, without running their code."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from gaoneng.errors import GaonengError
from gaoneng.numerics import Floats
from gaoneng.progress import Progress


class Pretrained:
    def __init__(self, name: str, option: str, progress: Progress) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.name, self._option, self._progress = name, option, progress

    @cached_property
    def config(self) -> Any:
        return self._load(transformers.AutoConfig)

    @cached_property
    def tokenizer(self) -> Any:
        return self._load(transformers.AutoTokenizer)

    def _weights(self, kind: Any, **options: Any) -> Any:
        return self._load(kind, use_safetensors=True, **options).eval()

    def _load(self, kind: Any, **options: Any) -> Any:
        """From disk if it is there, so that only a first run needs the network."""
        self._progress.update(f"Loading {self.name}", 0, None)
        options["trust_remote_code"] = False
        try:
            try:
                if kind is not transformers.AutoTokenizer or self._has_vocabulary():
                    return kind.from_pretrained(self.name, local_files_only=True, **options)
            except OSError:
                if Path(self.name).is_dir():
                    raise
            self._progress.status(f"Fetching {self.name} from Hugging Face; it is kept for reuse.")
            return kind.from_pretrained(self.name, **options)
        except Exception as error:  # each of the loader's many libraries has errors of its own
            raise self._refusal(str(error).strip().split("\n")[0][:160].rstrip(".")) from None

    def _has_vocabulary(self) -> bool:
        """Given none, transformers makes an empty tokenizer in silence."""
        names = ("tokenizer.json", "vocab.json", "vocab.txt", "spiece.model", "tokenizer.model")
        folder = Path(self.name)
        if not folder.is_dir():
            from huggingface_hub import try_to_load_from_cache

            return any(isinstance(try_to_load_from_cache(self.name, n), str) for n in names)
        if not any((folder / name).exists() for name in (*names, "sentencepiece.bpe.model")):
            raise ValueError("it has no tokenizer")
        return True

    def _refusal(self, cause: str) -> GaonengError:
        return GaonengError(
            f"{self.name} cannot be loaded ({cause}). Give {self._option} the name or folder of a "
            "model with safetensors weights, check the network, or use --fast."
        )


class Checker(Pretrained):
    """A model of entailment, which says how likely a claim is to follow from its evidence."""

    MOST_TOKENS = 384

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--checker", progress)
        labels = {label.lower(): at for at, label in self.config.id2label.items()}
        if "entailment" not in labels:
            raise self._refusal("it is not a model of entailment")
        self._entailment = int(labels["entailment"])
        kind = transformers.AutoModelForSequenceClassification
        self._model = self._weights(kind, dtype=quickest_type())

    @torch.inference_mode()
    def __call__(self, evidence: str, claim: str) -> float:
        pair = self.tokenizer(
            evidence, claim, truncation=True, max_length=self.MOST_TOKENS, return_tensors="pt"
        )
        return float(self._model(**pair).logits[0].float().softmax(0)[self._entailment])


class Encoder(Pretrained):
    """A BERT-family model that gives each text a direction."""

    BATCH = 32
    MOST_TOKENS = 96

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--encoder", progress)
        if self.config.is_encoder_decoder or self.tokenizer.pad_token is None:
            raise self._refusal("it is not a BERT-family encoder")
        self._model = self._weights(transformers.AutoModel, dtype=torch.float32)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> Floats:
        """A row of length one for each text: the mean of its tokens' states."""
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


def quickest_type() -> torch.dtype:
    """16-bit weights where the processor multiplies them itself; elsewhere they are far slower."""
    has: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32
