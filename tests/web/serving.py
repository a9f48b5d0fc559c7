"""A real `gaoneng serve` with a library of its own, and a client for it."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import requests

from gaoneng.engine.embedded import LISTING
from gaoneng.web.guard import Access

PATIENCE = 100  # seconds; only a failing test waits this long
TOKEN = "the-token-of-the-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
COOKIE = {"name": Access(TOKEN).cookie, "value": TOKEN, "url": "http://127.0.0.1/"}


def eventually(check):
    """What `check` gives, once that is true."""
    start = time.monotonic()
    while not (result := check()):
        waited = time.monotonic() - start
        if waited > PATIENCE:
            raise TimeoutError("it never came true")
        time.sleep(0.005 + waited / 30)  # asking must not starve what is awaited
    return result


class Server:
    def __init__(self, home, *options, **environment):
        self.home, self._options = home, options
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith("GAONENG_")}
        self._environment |= {"GAONENG_HOME": str(home), "GAONENG_TOKEN": TOKEN, **environment}
        self.http = requests.Session()
        self.http.trust_env = False

    def start(self, **process_options):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "gaoneng", "serve", "--port", "0", *self._options],
            env=self._environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **process_options,
        )
        with self.process.stdout as printed:
            self.link = printed.readline().strip()
        assert self.link, "the server did not start"
        self.port = self.link.rsplit(":", 1)[1].split("/")[0]
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = self.link.partition("?token=")[2]
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def kill(self):
        """The server and its workers, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.http.close()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()

    def workers(self):
        """The process ids of those that are alive."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_ours = os.getpgid(int(folder.name)) == self.process.pid
                if is_ours and b"spawn_main" in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    def command(self, *arguments):
        """Run the command line on the same library."""
        command = [sys.executable, "-m", "gaoneng", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True)

    def ask(self, method, path, **options):
        return self.http.request(method, f"{self.url}/api/{path}", timeout=PATIENCE, **options)

    def call(self, method, path, /, **body):
        """The JSON of an answer that must be a success."""
        answer = self.ask(method, path, json=body if method != "GET" else None)
        assert answer.ok, answer.text
        return answer.json() if answer.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, **body)

    def upload(self, comments, **others):
        """The new video's number. A file is a path, or a name and bytes."""
        files = {
            field: (file.name, file.read_bytes()) if isinstance(file, Path) else file
            for field, file in {"comments": comments, **others}.items()
        }
        answer = self.ask("POST", "videos", files=files)
        assert answer.ok, answer.text
        return answer.json()["id"]

    def settled(self, path):
        """A video or a job, once it is done or failed."""
        return eventually(lambda: (it := self.get(path))["state"] in ("done", "failed") and it)

    def add(self, comments, **others):
        video = self.settled(f"videos/{self.upload(comments, **others)}")
        assert video["state"] == "done", video["error"]
        return video

    def finish(self, job):
        job = self.settled(f"jobs/{job['id']}")
        assert job["state"] == "done", job["error"]
        return job

    def clips(self, video):
        """In time order."""
        return sorted(self.get(f"videos/{video['id']}")["clips"], key=lambda clip: clip["start"])

    def change(self, video, clip, **values):
        return self.call("PATCH", f"videos/{video['id']}/clips/{clip['id']}", **values)

    @contextmanager
    def stalling(self):
        """Hold the index, so that a job that adds a video stops there, deaf to cancelling."""
        (self.home / "index").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.home / "index" / LISTING, timeout=PATIENCE)) as index:
            index.execute("BEGIN EXCLUSIVE")
            yield

    def stall(self, comments):
        """Within `stalling`: upload, and give the job once a worker is stuck in it."""
        path = f"videos/{self.upload(comments)}"
        return eventually(lambda: (job := self.get(path)["job"])["task"] == "Indexing" and job)
