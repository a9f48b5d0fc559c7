"""Names that are imported on first use, so that a command pays only for what it needs."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from gaoneng.errors import CannotLearn

# What each extra is for, and the packages that it brings.
EXTRAS = {
    "web": ("gaoneng serve", ("fastapi", "uvicorn", "python_multipart")),
    "learn": ("training word2vec and doc2vec", ("gensim", "torch")),
    "recap": ("gaoneng recap", ("torch", "transformers")),
    "vision": ("gaoneng embed train", ("gensim", "torch", "transformers")),
}


def lazy_names(modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`, given the module that holds each name."""

    def load(name: str) -> Any:
        if name not in modules:
            raise AttributeError(name)
        return getattr(import_module(modules[name]), name)

    return load


def require_extra(extra: str, user: str) -> None:
    """Refuse, naming the install command, unless the extra's packages are there."""
    from importlib.util import find_spec

    if not all(find_spec(package) for package in EXTRAS[extra][1]):
        raise CannotLearn(
            f'{user} needs the "{extra}" extra: in the checkout, run pip install ".[{extra}]"'
        )
