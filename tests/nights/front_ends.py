"""The same few deeds through the command line, Python and HTTP."""

import os
from base64 import b64encode
from pathlib import Path

from gaoneng import api
from gaoneng.api import reviews
from gaoneng.api.workspace import open_library
from gaoneng.comments import Reading
from gaoneng.timeline.spans import Span


def number_of(name):
    return next(video.id for video in api.videos() if video.name == name)


def keep(name, start, end):
    """Only the page decides, so every front end's scenario does it in the one way."""
    return reviews.add_clip(number_of(name), Span(start, end), "kept")


def library_now():
    """All that a library holds, but for numbers, paths and proposals."""
    with open_library() as library:
        return {
            entry.name: {
                "totals": (entry.digest, entry.comments, entry.duration),
                "parts": [(p.name, p.length, p.offset) for p in library.video(entry).parts],
                "kept": library.reviews.spans(entry.id, "kept"),
            }
            for entry in library.entries()
        }


class Python:
    def add(self, folder):
        assert api.index(folder).failures == []

    def spans(self, name):
        return [clip.span for clip in api.find(name).clips]

    def move(self, name, offset):
        api.index(name, reading=Reading(offset=offset))

    def cut_kept(self, name, output):
        return api.cut(name, kept=True, output=output)[0].path

    def search(self, text):
        return [(scene.video, scene.start) for scene in api.search(text)]

    def remove(self, name):
        api.remove(name)


class CommandLine:
    def __init__(self, command):
        self._command = command

    def _run(self, *arguments):
        done = self._command(*arguments)
        assert done.status == 0, done.err
        return done

    def add(self, folder):
        self._run("index", folder)

    def spans(self, name):
        (found,) = self._run("find", name, "--json").rows
        return [(clip["start"], clip["end"]) for clip in found["clips"]]

    def move(self, name, offset):
        self._run("index", name, "--offset", offset)

    def cut_kept(self, name, output):
        return Path(self._run("cut", name, "--kept", "-o", output, "--json").rows[0]["path"])

    def search(self, text):
        return [(row["video"], row["start"]) for row in self._run("search", text, "--json").rows]

    def remove(self, name):
        self._run("remove", name)


class Http:
    def __init__(self, server):
        self.server = server

    def plan(self, folder):
        """The files below a folder by their names in a drop, and what the server makes of them."""
        paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        files = [(os.path.relpath(path, folder.parent), path.read_bytes()) for path in paths]
        offer = [
            {"name": name, "size": len(data), "head": b64encode(data[:8192]).decode()}
            for name, data in files
        ]
        return files, self.server.post("drops", files=offer)

    def add(self, folder):
        files, plan = self.plan(folder)
        for group in plan["groups"]:
            sent = self.server.ask(
                "POST", "videos", files=[("files", files[n]) for n in group["files"]]
            )
            self.server.finish({"id": sent.json()["job"]})

    def _review(self, name):
        return self.server.get(f"videos/{number_of(name)}")

    def spans(self, name):
        return [(c["start"], c["end"]) for c in self._review(name)["clips"] if not c["by_hand"]]

    def move(self, name, offset):
        self.server.finish(self.server.call("PATCH", f"videos/{number_of(name)}", offset=offset))

    def cut_kept(self, name, output):
        video = self._review(name)
        clips = [
            {"video": video["id"], "start": clip["start"], "end": clip["end"]}
            for clip in video["clips"]
            if clip["verdict"] == "kept"
        ]
        job = self.server.finish(self.server.post("reels", clips=clips))
        output.write_bytes(self.server.ask("GET", f"reels/{job['id']}/0").content)
        return output

    def search(self, text):
        return [(hit["name"], hit["start"]) for hit in self.server.get(f"search?q={text}&top=10")]

    def remove(self, name):
        self.server.call("DELETE", f"videos/{number_of(name)}")
