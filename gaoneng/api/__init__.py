"""One function a command: the only place that joins the other packages."""

from typing import TYPE_CHECKING

from gaoneng.lazy import lazy_names

if TYPE_CHECKING:
    from gaoneng.api.checking import doctor as doctor
    from gaoneng.api.comparing import compare as compare
    from gaoneng.api.comparing import compare_on as compare_on
    from gaoneng.api.comparing import sweep as sweep
    from gaoneng.api.cutting import cut as cut
    from gaoneng.api.downloading import download as download
    from gaoneng.api.downloading import fetch as fetch
    from gaoneng.api.embedding import embed as embed
    from gaoneng.api.embedding_checks import evaluate_vectors as evaluate_vectors
    from gaoneng.api.embedding_checks import similar_words as similar_words
    from gaoneng.api.finding import find as find
    from gaoneng.api.keeping import create_collection as create_collection
    from gaoneng.api.keeping import export_windows as export_windows
    from gaoneng.api.keeping import index as index
    from gaoneng.api.keeping import reindex as reindex
    from gaoneng.api.keeping import remove as remove
    from gaoneng.api.keeping import videos as videos
    from gaoneng.api.recapping import recap as recap
    from gaoneng.api.searching import search as search
    from gaoneng.api.training import train as train

_MODULES = {
    "checking": ("doctor",),
    "comparing": ("compare", "compare_on", "sweep"),
    "cutting": ("cut",),
    "downloading": ("download", "fetch"),
    "embedding": ("embed",),
    "embedding_checks": ("evaluate_vectors", "similar_words"),
    "finding": ("find",),
    "keeping": ("create_collection", "export_windows", "index", "reindex", "remove", "videos"),
    "recapping": ("recap",),
    "searching": ("search",),
    "training": ("train",),
}

__getattr__ = lazy_names(
    {name: f"{__name__}.{module}" for module, names in _MODULES.items() for name in names}
)
