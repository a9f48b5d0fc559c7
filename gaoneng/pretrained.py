"""Models, loaded by name from Hugging Face or from a folder, without running their code."""

import hashlib
from functools import cached_property
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.progress import Progress


def model_name(given: object, example: str) -> str:
    """A folder's path or a Hugging Face name. A path that is no folder is refused."""
    name, folder = str(given), Path(str(given)).expanduser()
    if folder.is_dir():
        return str(folder)
    if folder.exists() or folder.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise GaonengError(
            f"{name} is not a folder. Give a model's folder, or a name like {example}."
        )
    return name


def identity(name: str) -> str:
    """A cache key for a model. A folder's key changes when any of its files does."""
    if not (folder := Path(name)).is_dir():
        return name
    files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
    return repr([folder.resolve(), *((n, stat.st_size, stat.st_mtime_ns) for n, stat in files)])


def converted_folder(name: str) -> Path:
    key = hashlib.sha256(identity(name).encode(errors="replace")).hexdigest()[:16]
    return home_folder() / "converted" / f"{Path(name).name}-{key}"


class Pretrained:
    """A Transformers model whose parts are each loaded on first use.

    `option` is the command-line option that chose it, for error messages.
    """

    REMEDY: ClassVar[str] = "or check the network"

    def __init__(self, name: str, option: str, progress: Progress) -> None:
        self._library: Any = import_module("transformers")  # here, as the import takes seconds
        self._library.logging.set_verbosity_error()
        self._library.logging.disable_progress_bar()
        self.name, self._option, self._progress = name, option, progress

    @cached_property
    def config(self) -> Any:
        return self._load(self._library.AutoConfig)

    @cached_property
    def tokenizer(self) -> Any:
        return self._load(self._library.AutoTokenizer)

    def converted(self) -> Path:
        """The folder of the model in CTranslate2's 8-bit format. It is made once, and cached."""
        folder = converted_folder(self.name)
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".draft-", dir=folder.parent) as draft:
                self._convert(Path(draft))
                if not folder.is_dir():  # another process may have converted it meanwhile
                    Path(draft, "model").rename(folder)
        return folder

    def _convert(self, draft: Path) -> None:
        def load_weights(kind: Any, _: str, **options: Any) -> Any:
            model = self._weights(kind, **options)
            self._progress.update(f"Converting {self.name} to 8 bits, once", 0, None)
            return model

        # Left to itself, the converter would ask the network and would accept pickled weights.
        self.config.save_pretrained(draft)
        converter = import_module("ctranslate2.converters").TransformersConverter(str(draft))
        converter.load_model, converter.load_tokenizer = (
            load_weights,
            lambda *_, **__: self.tokenizer,
        )
        try:
            converter.convert(str(draft / "model"), quantization="int8")
        except ValueError, NotImplementedError:
            raise self._refusal(
                f"CTranslate2 cannot run this {self.config.model_type} model"
            ) from None

    def _weights(self, kind: Any, **options: Any) -> Any:
        return self._load(kind, use_safetensors=True, **options).eval()

    def _load(self, kind: Any, **options: Any) -> Any:
        """From disk if it is there, so that only a first run needs the network."""
        self._progress.update(f"Loading {self.name}", 0, None)
        options["trust_remote_code"] = False
        try:
            try:
                if kind is not self._library.AutoTokenizer or self._has_vocabulary():
                    return kind.from_pretrained(self.name, local_files_only=True, **options)
            except OSError:
                if Path(self.name).is_dir():
                    raise
            self._progress.status(f"Fetching {self.name} from Hugging Face; it is kept for reuse.")
            return kind.from_pretrained(self.name, **options)
        except Exception as error:  # the loader uses many libraries, each with its own errors
            raise self._refusal(str(error).strip().split("\n")[0][:160].rstrip(".")) from None

    def _has_vocabulary(self) -> bool:
        """Whether a tokenizer is on disk. Without one, transformers makes an empty one."""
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
            f"model with safetensors weights, {self.REMEDY}."
        )
