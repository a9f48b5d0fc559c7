"""How work tells the user what it is doing."""

from collections.abc import Collection, Iterator


class Progress:
    """Sends notes to the `gaoneng` logger. An interface subclasses it to show more.

    Work calls `update` often, so raising from there cancels it.
    """

    def note(self, message: str) -> None:
        """Something that the user should know, such as what was skipped."""
        import logging

        logging.getLogger("gaoneng").warning(message)

    def status(self, message: str) -> None:
        """A remark on normal work, such as which engine serves."""

    def update(self, task: str, done: float, total: float | None) -> None:
        """`task` has got to `done` of `total`, in any unit; None if the total is unknown."""

    def track[Item](self, task: str, items: Collection[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.update(task, done, len(items))
            yield item
        self.update(task, len(items), len(items))


class Noted(Progress):
    """Keeps its notes, for the caller to pass on."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


class _Quiet(Progress):
    def note(self, message: str) -> None:
        pass


LOGGED = Progress()
QUIET = _Quiet()
"""For work whose notes the user has had already, or will have."""
