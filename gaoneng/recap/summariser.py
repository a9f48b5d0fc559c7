"""The model that summarises scenes. CTranslate2 runs it, in 8 bits."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gaoneng.parallel import cores
from gaoneng.progress import Progress
from gaoneng.recap.models import TextModel
from gaoneng.text.folding import is_unspaced

MOST_TOKENS_READ = 640
LEAST_TOKENS_WRITTEN = 30
MOST_TOKENS_WRITTEN = 56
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
        import ctranslate2

        if self.config.is_encoder_decoder:
            kind = ctranslate2.Translator
        elif self.tokenizer.chat_template:
            kind = ctranslate2.Generator
        else:
            raise self._refusal("it is neither a summarising model nor a chat model")
        return kind(str(self.converted()), intra_threads=cores())

    def can_spell(self, sample: str) -> bool:
        """Whether its vocabulary was made for the sample's script."""
        ids = self.tokenizer(sample, add_special_tokens=False).input_ids
        if ids.count(self.tokenizer.unk_token_id) > len(ids) / 20:
            return False
        return not is_unspaced(sample) or len(ids) <= MOST_TOKENS_A_CHARACTER * len(sample)

    def summarise(self, texts: Sequence[str]) -> list[str]:
        write = self._translate if self.config.is_encoder_decoder else self._chat
        written = write([self._shortened(text) for text in texts])
        summaries = self.tokenizer.batch_decode(written, skip_special_tokens=True)
        return [" ".join(summary.split()) for summary in summaries]

    def _shortened(self, text: str) -> str:
        limit = min(MOST_TOKENS_READ, getattr(self.config, "max_position_embeddings", 10**6) - 32)
        ids = self.tokenizer(text, add_special_tokens=False).input_ids
        return text if len(ids) <= limit else str(self.tokenizer.decode(ids[:limit]))

    def _translate(self, texts: Sequence[str]) -> list[list[int]]:
        prompts = [*map(INSTRUCTION.format, texts)] if "t5" in self.config.model_type else texts
        results = self._model.translate_batch(
            list(map(self.tokenizer.convert_ids_to_tokens, self.tokenizer(prompts).input_ids)),
            beam_size=1,
            min_decoding_length=LEAST_TOKENS_WRITTEN,
            max_decoding_length=MOST_TOKENS_WRITTEN,
            # Forbidding shorter repeats makes models misspell names that take three tokens.
            no_repeat_ngram_size=6,
            suppress_sequences=self._quoting_tokens,
        )
        return [self.tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    @cached_property
    def _quoting_tokens(self) -> list[list[str]]:
        """Without these a model must report what was said, and cannot just copy the lines."""
        return [[token] for token in self.tokenizer.get_vocab() if re.search('[":?]', token)]

    def _chat(self, texts: Sequence[str]) -> list[list[int]]:
        model = self._model
        prompts = self.tokenizer.apply_chat_template(
            [[{"role": "user", "content": CHAT_INSTRUCTION.format(text)}] for text in texts],
            add_generation_prompt=True,
            enable_thinking=False,
            return_dict=False,
        )
        results = model.generate_batch(
            list(map(self.tokenizer.convert_ids_to_tokens, prompts)),
            max_length=MOST_TOKENS_WRITTEN,
            include_prompt_in_result=False,
        )
        return [result.sequences_ids[0] for result in results]
