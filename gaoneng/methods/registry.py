"""Methods by name."""

import sys
from importlib import import_module
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.methods.base import Method

DEFAULT = "reaction"
METHODS = {
    "reaction": "reaction.method:Reaction",
    "count": "count:Count",
    "tfidf": "tfidf:Tfidf",
    "nearest": "nearest:Nearest",
    "word2vec": "word2vec:Word2Vec",
    "word2vec-weighted": "word2vec:WeightedWord2Vec",
    "doc2vec": "doc2vec:Doc2Vec",
}


def method_class(name: str) -> type[Method]:
    """A built-in method, or a researcher's own as 'my_file.py:Name'."""
    if name in METHODS:
        module, _, attribute = METHODS[name].partition(":")
        found: type[Method] = getattr(import_module(f"gaoneng.methods.{module}"), attribute)
        return found
    file, _, attribute = name.rpartition(":")
    if not file.endswith(".py"):
        raise GaonengError(
            f"no method is called {name}; choose from {', '.join(METHODS)}, or give FILE.py:Class"
        )
    return _from_file(Path(file), attribute)


def _from_file(path: Path, attribute: str) -> type[Method]:
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location(f"gaoneng_method_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise GaonengError(f"{path}: no such file; --method takes a name or FILE.py:Class")
    module = sys.modules[spec.name] = module_from_spec(spec)
    # A fault in the researcher's own code keeps its traceback, which is what they need.
    spec.loader.exec_module(module)
    found = getattr(module, attribute, None)
    if not (isinstance(found, type) and issubclass(found, Method)):
        raise GaonengError(f"{path}: no class {attribute} that extends gaoneng.Method; define one")
    return found
