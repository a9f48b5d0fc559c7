"""The two models, loaded by name from Hugging Face or from a folder, without running their code."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from transformers.modeling_outputs import BaseModelOutput

from gaoneng.errors import GaonengError
from gaoneng.numerics import Floats
from gaoneng.progress import Progress
from gaoneng.recap.language import is_unspaced

MOST_TOKENS_READ = 640
LEAST_TOKENS_WRITTEN = 30
MOST_TOKENS_WRITTEN = 64
INSTRUCTION = "{}\n\nSummarize what happens in this scene."
CHAT_INSTRUCTION = "{}\n\nSummarize what happens above in two sentences, in the same language."
# A vocabulary made for Chinese takes under a token a character; one that spells it in bytes, two.
MOST_TOKENS_A_CHARACTER = 1.25


class _Pretrained:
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


class Summariser(_Pretrained):
    """A sequence-to-sequence model such as BART or FLAN-T5, or a chat model."""

    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(name, "--model", progress)

    @cached_property
    def _model(self) -> Any:
        if self.config.is_encoder_decoder:
            kind: Any = transformers.AutoModelForSeq2SeqLM
        elif self.tokenizer.chat_template:
            kind = transformers.AutoModelForCausalLM
        else:
            raise self._refusal("it is neither a summarising model nor a chat model")
        # On a CPU, the fused attention kernel is several times slower for one token at a time.
        return self._weights(kind, dtype=_quickest_type(), attn_implementation="eager")

    def can_spell(self, sample: str) -> bool:
        """Whether its vocabulary was made for the sample's script."""
        ids = self.tokenizer(sample, add_special_tokens=False).input_ids
        if ids.count(self.tokenizer.unk_token_id) > len(ids) / 20:
            return False
        return not is_unspaced(sample) or len(ids) <= MOST_TOKENS_A_CHARACTER * len(sample)

    @torch.inference_mode()
    def summarise(self, texts: Sequence[str], alive: Callable[[], None]) -> list[str]:
        """`alive` is called often, so that raising from it cancels the work."""

        def go_on(written: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            alive()
            return torch.zeros(len(written), dtype=torch.bool)

        read = self.config.is_encoder_decoder
        inputs = self._encoded(texts, alive) if read else self._chats(texts)
        written = self._model.generate(
            **inputs,
            num_beams=1,
            do_sample=False,
            max_new_tokens=MOST_TOKENS_WRITTEN,
            stopping_criteria=[go_on],
        )
        if "input_ids" in inputs:
            written = written[:, inputs["input_ids"].shape[1] :]
        summaries = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        return [" ".join(summary.split()) for summary in summaries]

    def _shortened(self, text: str) -> str:
        limit = min(MOST_TOKENS_READ, getattr(self.config, "max_position_embeddings", 10**6) - 32)
        ids = self.tokenizer(text, add_special_tokens=False).input_ids
        return text if len(ids) <= limit else str(self.tokenizer.decode(ids[:limit]))

    def _encoded(self, texts: Sequence[str], alive: Callable[[], None]) -> dict[str, Any]:
        """Each text is read alone, which spends nothing on padding, and all are written at once."""
        instructed = "t5" in self.config.model_type
        states = []
        for text in map(self._shortened, texts):
            alive()
            prompt = INSTRUCTION.format(text) if instructed else text
            ids = self.tokenizer(prompt, return_tensors="pt").input_ids
            states.append(self._model.get_encoder()(input_ids=ids).last_hidden_state[0])
        masks = [torch.ones(len(state), dtype=torch.long) for state in states]
        pad = torch.nn.utils.rnn.pad_sequence
        padded: Any = pad(states, batch_first=True)
        return {
            "encoder_outputs": BaseModelOutput(padded),
            "attention_mask": pad(masks, batch_first=True),
            "min_length": LEAST_TOKENS_WRITTEN,
            # Forbidding shorter repeats makes models misspell names that take three tokens.
            "no_repeat_ngram_size": 6,
            "suppress_tokens": self._quoting_tokens,
        }

    @cached_property
    def _quoting_tokens(self) -> list[int]:
        """Without these a model must report what was said, and cannot just copy the lines."""
        return [at for token, at in self.tokenizer.get_vocab().items() if re.search('[":?]', token)]

    def _chats(self, texts: Sequence[str]) -> dict[str, Any]:
        self.tokenizer.padding_side = "left"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        prompts = (CHAT_INSTRUCTION.format(self._shortened(text)) for text in texts)
        return dict(
            self.tokenizer.apply_chat_template(
                [[{"role": "user", "content": prompt}] for prompt in prompts],
                add_generation_prompt=True,
                enable_thinking=False,
                padding=True,
                return_tensors="pt",
                return_dict=True,
            )
        )


class Encoder(_Pretrained):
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


def _quickest_type() -> torch.dtype:
    """16-bit weights where the processor multiplies them itself; elsewhere they are far slower."""
    has: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32
