"""yt-dlp's failures, said in one line with a remedy that gaoneng's user can apply."""

import re

from yt_dlp.networking.exceptions import HTTPError, TransportError
from yt_dlp.utils import (
    ContentTooShortError,
    ExtractorError,
    PostProcessingError,
    UnavailableVideoError,
)

from gaoneng.download.javascript import JAVASCRIPT_REMEDY
from gaoneng.download.links import BILIBILI, Link, shown
from gaoneng.download.retry import DISTRUSTED, TransientError, may_pass
from gaoneng.errors import GaonengError
from gaoneng.text.plain import one_line

_COOKIES_REMEDY = "give --cookies FILE, exported from a browser whose account may watch it"
_PREFIXES = re.compile(r"^(?:ERROR: |\[[\w:]+\] (?:[\w-]+: )?)*")
# The rest of such a message is advice on yt-dlp's own options.
_ADVICE = re.compile(r"Use --|You might want|; please report|\(caused by|\. Giving up")
_NEEDS_ACCOUNT = re.compile(r"cookies|premium|members|sign in|log ?in", re.IGNORECASE)


class Unavailable(GaonengError):
    """This one video cannot be had, though others may."""


def preview_only(link: Link) -> Unavailable:
    return Unavailable(f"{link.url}: {link.site.name} serves only a preview; {_COOKIES_REMEDY}.")


def needs_javascript(link: Link) -> GaonengError:
    return GaonengError(
        f"{link.url}: YouTube serves this video only to a machine with a JavaScript runtime; "
        f"{JAVASCRIPT_REMEDY}"
    )


def refusal(link: Link, message: str) -> GaonengError:
    """The site's own reason for not serving a video."""
    if re.search("rate.limit|wait and try later", message):
        return explain(link, TransientError(DISTRUSTED if link.site is BILIBILI else 429))
    needs_account = _NEEDS_ACCOUNT.search(message)
    remedy = _COOKIES_REMEDY if needs_account else "check that it plays in your browser"
    return Unavailable(f"{link.url}: {_gist(message)}; {remedy}.")


def explain(link: Link, error: Exception) -> GaonengError:
    cause = _root_cause(error)
    if isinstance(cause, ExtractorError) and cause.expected:
        return refusal(link, cause.orig_msg)
    # Having run out of retries, yt-dlp passes on only the text of the last failure.
    if answered := re.search(r"HTTP Error (\d+)", str(cause)):
        status = int(answered[1])
        if not may_pass(status):
            hint = " (it may need a login)" if status in (401, 403) else ""
            return refusal(link, f"the site answered HTTP {status}{hint}")
        cause = TransientError(status)
    if isinstance(cause, TransportError | ContentTooShortError) or "Got error:" in str(cause):
        cause = TransientError(None)
    if isinstance(cause, TransientError):
        return GaonengError(f"{link.url}: {cause}.")
    if isinstance(cause, PostProcessingError):
        return GaonengError(
            f"{link.url}: FFmpeg could not join the streams ({_gist(str(cause))}); check that "
            "there is room for the video twice over, and run this again."
        )
    if isinstance(cause, OSError):
        return cannot_write(link, cause)
    return GaonengError(
        f"{link.url}: {_gist(str(error))}; run this again, or if the site has changed, "
        "update with: pip install -U yt-dlp"
    )


def cannot_write(link: Link, error: OSError) -> GaonengError:
    return GaonengError(
        f"{link.url}: cannot write {error.filename or 'the download'}: {error.strerror or error}; "
        "make room or choose another folder, and run this again."
    )


def _root_cause(error: BaseException) -> BaseException:
    """yt-dlp wraps a failure in up to three others."""
    wrapped = getattr(error, "cause", None) or (getattr(error, "exc_info", None) or [None] * 2)[1]
    if isinstance(error, UnavailableVideoError):
        wrapped = error.__context__
    is_network = isinstance(error, HTTPError | TransportError)
    if isinstance(wrapped, BaseException) and wrapped is not error and not is_network:
        return _root_cause(wrapped)
    return error


def _gist(message: str) -> str:
    text = _ADVICE.split(_PREFIXES.sub("", one_line(message)))[0]
    return re.sub(r"https?://\S+", lambda address: shown(address[0]), text)[:200].rstrip(" .,")
