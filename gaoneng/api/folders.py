"""The folders that were named at `serve`, from which the page may add videos with no copy."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gaoneng.api.ingesting import Ingest
from gaoneng.api.workspace import open_library
from gaoneng.comments.names import readable
from gaoneng.errors import GaonengError, Missing
from gaoneng.progress import QUIET
from gaoneng.recordings.kinds import File, files_among, files_below, in_order
from gaoneng.recordings.pairing import pair
from gaoneng.recordings.recording import Recording, nights_of, without_stubs


@dataclass(frozen=True)
class FolderVideo:
    name: str
    parts: int
    bytes: int
    has_media: bool
    in_library: bool


@dataclass(frozen=True)
class FolderListing:
    folders: list[str]
    videos: list[FolderVideo]


class Folders:
    """A path here is the name of one of the `roots`, then those of folders below it."""

    def __init__(self, roots: Sequence[Path] = ()) -> None:
        self._roots: dict[str, Path] = {}
        for root in dict.fromkeys(root.expanduser().resolve() for root in roots):
            if not root.is_dir():
                raise GaonengError(f"{root}: no such folder; check --folder")
            name = readable(root.name) or "disk"
            self._roots[f"{name} ({len(self._roots) + 1})" if name in self._roots else name] = root

    def listing(self, path: Sequence[str]) -> FolderListing:
        folders = list(self._folders_in(self._at(path)) if path else self._roots)
        with open_library() as library:
            videos = [
                FolderVideo(
                    each.name,
                    len(each.parts),
                    sum(file.stat().st_size for file in each.paths if file.exists()),
                    each.has_media,
                    all(library.parts.from_file(part.paths[0]) for part in each.parts),
                )
                for each in (self._recordings(path, below=False) if path else ())
            ]
        return FolderListing(folders, videos)

    def files(self, path: Sequence[str], name: str | None) -> list[list[File]]:
        """Those of the video of this name or, with None, of each in and below the folder."""
        chosen = [e for e in self._recordings(path, name is None) if name in (None, e.name)]
        if not chosen:
            raise Missing("There are no comment files in this folder")
        return [list(map(File.at, each.paths)) for each in chosen]

    def _recordings(self, path: Sequence[str], below: bool) -> list[Recording]:
        folder = self._at(path)
        names = [each.name for each in folder.iterdir()]
        files = files_below(folder, QUIET) if below else files_among(folder, names)
        with open_library() as library:
            nights = nights_of(pair(files, QUIET), None, QUIET, Ingest(library, QUIET).seconds_of)
        return without_stubs(nights, QUIET)

    def _at(self, path: Sequence[str]) -> Path:
        """Each step is looked up among those that were listed, so none can lead outside."""
        folder = self._roots.get(path[0])
        for name in path[1:]:
            folder = folder and self._folders_in(folder).get(name)
        if not folder or not os.access(folder, os.R_OK | os.X_OK):
            raise Missing("This folder is gone or unreadable, or was not named at gaoneng serve")
        return folder

    @staticmethod
    def _folders_in(folder: Path) -> dict[str, Path]:
        inside = sorted(folder.glob("[!.]*"), key=lambda each: in_order(each.name))
        return {readable(e.name): e for e in inside if os.path.isdir(e) and not e.is_symlink()}
