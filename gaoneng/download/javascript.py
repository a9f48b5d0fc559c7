"""The JavaScript that yt-dlp must run to unlock YouTube's streams. An account gets none without."""

from yt_dlp import dependencies
from yt_dlp.globals import supported_js_runtimes

RUNTIMES = ("deno", "node")
# The extra 'default' has the version of the solver that this yt-dlp accepts.
JAVASCRIPT_REMEDY = 'add one with: pip install -U "yt-dlp[default,deno]"'


def javascript_runtime() -> str | None:
    """Its name and version, if yt-dlp supports it and has the solver that it is to run."""
    found = (supported_js_runtimes.value[name]().info for name in RUNTIMES)
    usable = (f"{info.name} {info.version}" for info in found if info and info.supported)
    return next(usable, None) if dependencies.yt_dlp_ejs else None
