"""Running work in a process of its own, so that a crash costs only that work.

The process also gives back all its memory, and ends as soon as the one that started it does.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from gaoneng.errors import GaonengError
from gaoneng.progress import Noted, Progress


class Apart[Result]:
    """`work` is pickled, and starts at once."""

    def __init__(
        self, work: Callable[[Progress], Result], on_end: Callable[[], None] = lambda: None
    ) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._answer: bytes | None = None
        self._waiter = threading.Thread(target=self._wait, args=(pickle.dumps(work), on_end))
        self._waiter.start()

    def _wait(self, work: bytes, on_end: Callable[[], None]) -> None:
        process, answer = self._process, b""
        assert process.stdin and process.stdout
        with suppress(OSError), process:
            process.stdin.write(work)
            process.stdin.flush()
            answer = process.stdout.read()
            process.wait()  # closing its input first would cut its clean-up short
        self._answer = answer
        on_end()

    @property
    def has_ended(self) -> bool:
        return self._answer is not None

    def result(self, progress: Progress) -> Result:
        """Once it has ended. Its notes are passed on."""
        if not self._answer:
            raise GaonengError("its process died, perhaps for lack of memory")
        notes, fault, result = pickle.loads(self._answer)
        for note in notes:
            progress.note(note)
        if fault:
            raise GaonengError(fault)
        return cast(Result, result)

    def stop(self) -> None:
        self._process.kill()
        self._waiter.join()


def reason_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, GaonengError | OSError) else repr(error)


def _main() -> None:
    def exit_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # what a library or a user's method prints must not spoil the answer
        work, noted = pickle.load(sys.stdin.buffer), Noted()
        threading.Thread(target=exit_with_parent, daemon=True).start()
        try:
            outcome = "", work(noted)
        except Exception as error:
            outcome = reason_of(error), None
        answer.write(pickle.dumps((noted.notes, *outcome)))


if __name__ == "__main__":
    _main()
