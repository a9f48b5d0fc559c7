"""The optional installs, and refusing a feature whose packages are missing."""

from gaoneng.errors import CannotLearn

# What each extra is for, and the packages that it brings.
EXTRAS = {
    "web": ("gaoneng serve", ("fastapi", "uvicorn", "python_multipart")),
    "learn": ("training word2vec and doc2vec", ("gensim", "torch")),
    "recap": ("gaoneng recap --rewrite", ("ctranslate2", "torch", "transformers")),
    "speech": ("transcribing", ("faster_whisper", "torch", "transformers")),
    "vision": ("gaoneng embed train", ("gensim", "torch", "transformers")),
    "cluster": ("--cluster", ("distributed",)),
}


def require_extra(extra: str, user: str) -> None:
    """Refuse, naming the install command, unless the extra's packages are there."""
    from importlib.util import find_spec

    if not all(find_spec(package) for package in EXTRAS[extra][1]):
        raise CannotLearn(
            f'{user} needs the "{extra}" extra: in the checkout, run pip install ".[{extra}]"'
        )
