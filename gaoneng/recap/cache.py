"""A disk cache of a model's answers, by which an interrupted run resumes."""

import hashlib
from pathlib import Path

from gaoneng.files import write_text
from gaoneng.home import home_folder
from gaoneng.pretrained import identity

# Raise it when a model's prompts or decoding change.
VERSION = 2


class AnswerCache:
    def __init__(self, model: str) -> None:
        self._identity = identity(model)

    def get(self, prompt: str) -> str | None:
        try:
            kept = self._path(prompt).read_text(encoding="utf-8")
        except FileNotFoundError, UnicodeError:
            return None
        return kept[:-1] if kept.endswith("\n") else None

    def put(self, prompt: str, answer: str) -> None:
        write_text(self._path(prompt), f"{answer}\n")

    def _path(self, prompt: str) -> Path:
        key = f"{VERSION}\0{self._identity}\0{prompt}".encode(errors="replace")
        return home_folder() / "recaps" / f"{hashlib.sha256(key).hexdigest()[:32]}.txt"
