"""Methods by name."""

import math
import re
import sys
from contextlib import suppress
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
    "random": "chance:Random",
}
_PARAMETERS = re.compile(r"(.*?)(?::(\w+=[^:]*))?", re.DOTALL)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

NameOrClass = str | type[Method]


def name_of(method: NameOrClass) -> str:
    return method if isinstance(method, str) else getattr(method, "__name__", repr(method))


def is_built_in(name: str) -> bool:
    return _split(name)[0] in METHODS


def method_class(method: NameOrClass) -> type[Method]:
    """A class, or its name with any parameters: 'tfidf:terms=50', 'my_file.py:Name:a=1,b=2'."""
    if not isinstance(method, str):
        if not (isinstance(method, type) and issubclass(method, Method)):
            raise GaonengError(
                f"{name_of(method)} is no method; give a name, or a subclass of gaoneng.Method"
            )
        return method
    name, settings = _split(method)
    chosen = _named(name)
    values = {key: _value(name, chosen, key, text) for key, text in settings.items()}
    return type(chosen.__name__, (chosen,), values) if values else chosen


def _split(text: str) -> tuple[str, dict[str, str]]:
    match = _PARAMETERS.fullmatch(text)
    assert match
    settings = (each.partition("=") for each in (match[2] or "").split(",") if each)
    return match[1], {key.strip(): value.strip() for key, _, value in settings}


def _value(name: str, chosen: type[Method], key: str, text: str) -> object:
    """Of the type that the parameter's default has."""
    defaults = chosen.parameters()
    if key not in defaults:
        known = ", ".join(f"{each}={value}" for each, value in defaults.items())
        raise GaonengError(f"{name} has no parameter {key}; it has {known or 'none'}")
    kind = type(defaults[key])
    least, most = chosen.ranges.get(key, (-math.inf, math.inf))
    with suppress(KeyError, ValueError):
        value = _FLAGS[text.lower()] if kind is bool else kind(text)
        if kind is str or least <= value <= most:
            return value
    wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
    limits = f" from {least:,} to {most:,}" * (key in chosen.ranges)
    raise GaonengError(f"{name}: {key} is {wanted}{limits}, not {text or 'blank'}")


def _named(name: str) -> type[Method]:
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
