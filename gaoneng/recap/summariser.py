"""The model that summarises scenes."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import torch
import transformers
from transformers.modeling_outputs import BaseModelOutput

from gaoneng.progress import Progress
from gaoneng.recap.language import is_unspaced
from gaoneng.recap.models import TextModel
from gaoneng.recap.quantising import quickened, quickest_type

MOST_TOKENS_READ = 640
LEAST_TOKENS_WRITTEN = 30
MOST_TOKENS_WRITTEN = 56
READING_SHARE = 0.6  # of the time, for the progress bar
INSTRUCTION = "Dialogue:\n{}\n\nSummarize this dialogue."
CHAT_INSTRUCTION = "{}\n\nSummarize what happens above in two sentences, in the same language."
# A vocabulary made for Chinese takes under a token a character; one that spells it in bytes, two.
MOST_TOKENS_A_CHARACTER = 1.25


class Summariser(TextModel):
    """A sequence-to-sequence model such as FLAN-T5 or BART, or a chat model."""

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
        return quickened(self._weights(kind, dtype=quickest_type(), attn_implementation="eager"))

    def can_spell(self, sample: str) -> bool:
        """Whether its vocabulary was made for the sample's script."""
        ids = self.tokenizer(sample, add_special_tokens=False).input_ids
        if ids.count(self.tokenizer.unk_token_id) > len(ids) / 20:
            return False
        return not is_unspaced(sample) or len(ids) <= MOST_TOKENS_A_CHARACTER * len(sample)

    @torch.inference_mode()
    def summarise(self, texts: Sequence[str], alive: Callable[[float], None]) -> list[str]:
        """`alive` is often told the share that is done; raising from it cancels the work."""
        read = READING_SHARE if self.config.is_encoder_decoder else 0
        steps = count()

        def go_on(written: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            alive(read + (1 - read) * next(steps) / MOST_TOKENS_WRITTEN)
            return torch.zeros(len(written), dtype=torch.bool)

        model = self._model
        inputs = (
            self._encoded(texts, alive) if self.config.is_encoder_decoder else self._chats(texts)
        )
        written = model.generate(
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

    def _encoded(self, texts: Sequence[str], alive: Callable[[float], None]) -> dict[str, Any]:
        """Each text is read alone, which spends nothing on padding, and all are written at once."""
        instructed = "t5" in self.config.model_type
        states = []
        for at, text in enumerate(map(self._shortened, texts)):
            alive(READING_SHARE * at / len(texts))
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
