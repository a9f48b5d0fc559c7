"""A model's answers, each kept on disk as it is made, so that an interrupted run resumes."""

import hashlib
from pathlib import Path

from gaoneng.files import write_text
from gaoneng.home import home_folder
from gaoneng.pretrained import identity

# Raise it when a model's prompts or decoding change.
EDITION = 1


class Memo:
    def __init__(self, model: str) -> None:
        self._identity = identity(model)

    def get(self, question: str) -> str | None:
        try:
            kept = self._path(question).read_text(encoding="utf-8")
        except (FileNotFoundError, UnicodeError):
            return None
        return kept[:-1] if kept.endswith("\n") else None

    def put(self, question: str, answer: str) -> None:
        write_text(self._path(question), f"{answer}\n")

    def _path(self, question: str) -> Path:
        key = f"{EDITION}\0{self._identity}\0{question}".encode(errors="replace")
        return home_folder() / "recaps" / f"{hashlib.sha256(key).hexdigest()[:32]}.txt"
