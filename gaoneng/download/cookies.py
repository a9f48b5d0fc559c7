"""One site's cookies, out of a browser's export.

yt-dlp is never told of the file: it would rewrite it, and print any line that it cannot read.
"""

import re
import time
from http.cookiejar import Cookie
from pathlib import Path

from requests.cookies import create_cookie

from gaoneng.download.links import BILIBILI, NICONICO, YOUTUBE, Site
from gaoneng.errors import GaonengError

MOST_BYTES = 16 << 20
# Domain, subdomains too, path, HTTPS only, expiry, name, value.
_LINE = re.compile(
    r"(?:#HttpOnly_)?([\w.-]+)\t\w+\t(/[!-~]*)\t\w+\t(\d{0,20})(?:\.\d+)?\t([!-~]+)\t([ -~]*)",
    re.ASCII,
)


def read_cookies(path: Path, site: Site) -> list[Cookie]:
    """The unexpired cookies of `site` in a Netscape-format file, all marked HTTPS-only."""
    # What was given may be the cookies themselves, pasted in place of a file's name.
    name = "--cookies" if "=" in str(path) else path
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MOST_BYTES)
    except OSError as error:
        raise GaonengError(f"{name}: {error.strerror}; name a cookies.txt file.") from None
    rows = [found.groups() for found in _cookie_lines(data)]
    if not rows:
        raise GaonengError(
            f"{name}: holds no cookies in Netscape format; export them from your browser "
            "as cookies.txt, not as JSON or a header."
        )
    return [
        create_cookie(key, value, domain=domain, path=folder, secure=True)
        for domain, folder, expiry, key, value in rows
        if f".{domain}".endswith(f".{site.domain}") and not 0 < int(expiry or 0) < time.time()
    ]


def lines_for_sites(data: bytes) -> list[str]:
    """The lines of a cookies file that a download may need."""
    domains = tuple(f".{site.domain}" for site in (BILIBILI, YOUTUBE, NICONICO))
    return [found[0] for found in _cookie_lines(data) if f".{found[1]}".endswith(domains)]


def _cookie_lines(data: bytes) -> list[re.Match[str]]:
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return list(filter(None, map(_LINE.fullmatch, data.decode(encoding, "replace").splitlines())))
