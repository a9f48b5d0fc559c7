"""The cookies that the page downloads with, kept beside the library."""

from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.home import home_folder


def kept_cookies() -> Path | None:
    return path if (path := home_folder() / "cookies.txt").exists() else None


def keep_cookies(content: bytes) -> None:
    """Of a browser's whole export, only the cookies of the supported sites are kept."""
    from gaoneng.download.cookies import lines_for_sites

    if not (lines := lines_for_sites(content)):
        raise GaonengError(
            "This file has no cookies of bilibili, YouTube or niconico; "
            "log in there, and export them as cookies.txt"
        )
    with replacing(home_folder() / "cookies.txt") as draft:
        draft.touch(0o600)
        draft.write_text("".join(f"{line}\n" for line in lines), "ascii")


def forget_cookies() -> None:
    if path := kept_cookies():
        path.unlink()
