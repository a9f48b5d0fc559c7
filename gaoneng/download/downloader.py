"""Going from a link to files, asking the site only for what is not on disk yet."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gaoneng.download.cache import DownloadCache, Record, digest
from gaoneng.download.danmaku import gather_danmaku
from gaoneng.download.failures import Unavailable, cannot_write
from gaoneng.download.links import BILIBILI, NICONICO, Link
from gaoneng.download.pages import Page, look_up
from gaoneng.download.retry import pause
from gaoneng.download.session import Session
from gaoneng.download.video import copy_video, download_video, found_in_place
from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.progress import Progress

# More than a short link, a season and an episode's two pages need.
MOST_HOPS = 5
SECONDS_BETWEEN_PAGES = 1
NICONICO_LEAST = 100
"""niconico serves only a video's latest comments, but at least so many."""


@dataclass(frozen=True)
class Download:
    """The files of one part of a video."""

    comments: Path
    video: Path | None
    url: str
    """The part's own page."""
    duration: float | None
    """Seconds, as the site gives them."""


@dataclass
class Downloader:
    cache: DownloadCache
    session: Session
    progress: Progress
    folder: Path | None
    """Where the files must be; None leaves them wherever the cache has them."""
    with_video: bool
    refresh: bool
    _has_asked: bool = False

    def get(self, link: Link) -> list[Download]:
        """Every part that `link` leads to. One that is withheld does not stop the others."""
        try:
            if self.folder:
                self.folder.mkdir(parents=True, exist_ok=True)
            results = list(self._visit(link, MOST_HOPS))
        except OSError as error:
            raise cannot_write(link, error) from error
        downloads = [result for result in results if isinstance(result, Download)]
        withheld = [result for result in results if isinstance(result, Unavailable)]
        if withheld and downloads:
            raise GaonengError(
                f"{withheld[0]} {len(withheld)} of {len(results)} parts failed; the others are "
                f"in {self.folder or self.cache.root}."
            )
        if withheld:
            raise withheld[0]
        return downloads

    def _visit(self, link: Link, hops: int) -> Iterator[Download | Unavailable]:
        if not hops:
            raise GaonengError(f"{link.url}: redirects without end; use the video's full link.")
        try:
            found = self._recall(link) or self._ask(link)
        except Unavailable as error:
            yield error
            return
        if isinstance(found, Download):
            yield found
        else:
            for onward in found:
                yield from self._visit(onward, hops - 1)

    def _recall(self, link: Link) -> Download | list[Link] | None:
        # A season gains episodes, so it is listed afresh.
        target = None if self.refresh or link.is_season else self.cache.target(link)
        if not isinstance(target, str):
            return target
        with self.cache.holding(target, self.progress):
            record = self.cache.record(target)
            if record and self._has_comments(target, record) and self._has_video(record):
                return self._deliver(link, target, record)
        return None

    def _ask(self, link: Link) -> Download | list[Link]:
        if self._has_asked:
            pause(SECONDS_BETWEEN_PAGES, self.progress, f"Looking up {link.url}")
        self._has_asked = link.extractor is not None
        page = look_up(link, self.session, self.progress)
        if not isinstance(page, Page):
            self.cache.remember(link, page)
            return page
        key = f"{link.site.name.lower()}-{page.id}"
        self.cache.remember(link, key)
        with self.cache.holding(key, self.progress):
            record = self.cache.record(key) or Record(page.name, page.duration)
            if self.refresh or not self._has_comments(key, record):
                self._get_comments(page, key, record)
                self.cache.save(key, record)
            if not self._has_video(record):
                self._get_video(page, self.folder or self.cache.root / key, record)
                self.cache.save(key, record)
            return self._deliver(link, key, record)

    # Sites serve more comments and a sharper picture to an account, so what was got without one
    # does not satisfy a run that has one.

    def _has_comments(self, key: str, record: Record) -> bool:
        return (
            record.comments_whole
            and record.comments_signed_in >= self.session.signed_in
            and (self.cache.root / key / record.comments).is_file()
        )

    def _has_video(self, record: Record) -> bool:
        return not self.with_video or (
            record.video_signed_in >= self.session.signed_in and bool(record.video_files())
        )

    def _get_comments(self, page: Page, key: str, record: Record) -> None:
        name = f"{record.name}.{page.link.site.track}.{page.track['ext']}"
        target = self.cache.root / key / name
        task = f"Downloading the comments of {record.name}"
        whole, caveat = True, ""
        pieces = self.cache.root / key / f"pieces{'-signed-in' * self.session.signed_in}"
        # yt-dlp would start a chat replay again from its beginning, and append it to the old one.
        if page.link.site is not BILIBILI or self.refresh:
            shutil.rmtree(pieces, ignore_errors=True)
        pieces.mkdir(exist_ok=True)
        saved = pieces / "comments"
        if page.link.site is BILIBILI:
            merged, whole, caveat = gather_danmaku(page, pieces, self.session, self.progress, task)
            if not whole and record.comments_whole and target.is_file():
                self.progress.note(f"{record.name}: keeping the comments downloaded earlier.")
                return
            saved.write_bytes(merged)
        elif page.link.site is NICONICO:
            whole, caveat = _judge_niconico(page)
            saved.write_bytes(page.track["data"].encode())
        else:
            self.session.save_track(page.link, page.track, saved, task)
        record.digests.append(digest(saved))
        saved.replace(target)
        record.comments, record.comments_whole, record.caveat = name, whole, caveat
        record.comments_signed_in = self.session.signed_in
        if whole:
            shutil.rmtree(pieces)

    def _get_video(self, page: Page, folder: Path, record: Record) -> None:
        if not record.video_files() or page.height > record.height:
            record.add_video(
                found_in_place(page, record, folder)
                or download_video(page, record.name, folder, self.session, self.progress)
            )
            record.height = page.height
        record.video_signed_in = self.session.signed_in

    def _deliver(self, link: Link, key: str, record: Record) -> Download:
        comments = self.cache.root / key / record.comments
        video = next(iter(record.video_files()), None)
        if record.caveat:
            self.progress.note(f"{comments.name} {record.caveat}")
        if self.folder:
            comments = self._copy_comments(comments, self.folder, record)
            video = copy_video(video, record, self.folder) if video and self.with_video else None
            if video:
                record.add_video(video)
                self.cache.save(key, record)
        return Download(comments, video, link.url, record.duration)

    def _copy_comments(self, source: Path, folder: Path, record: Record) -> Path:
        target = folder / source.name
        present = digest(target) if target.exists() else None
        if present and present not in record.digests:
            self.progress.note(f"{target}: differs from the download, so it was left as it is.")
        elif present != record.digests[-1]:
            with replacing(target) as draft:
                shutil.copyfile(source, draft)
        return target


def _judge_niconico(page: Page) -> tuple[bool, str]:
    """Whether these are all the comments that niconico serves, and what they lack."""
    served, posted = len(json.loads(page.track["data"])), page.info.get("comment_count") or 0
    if posted and not served:
        raise Unavailable(
            f"{page.link.url}: niconico served none of its {posted:,} comments; "
            "run this again later."
        )
    if served >= 0.9 * posted:  # the count includes those that were deleted
        return True, ""
    lacks = f"holds only {served:,} of the {posted:,} comments that niconico counts"
    if served < min(NICONICO_LEAST, posted / 2):
        return False, f"{lacks}; the next run asks again."
    return True, f"{lacks}: it serves the latest."
