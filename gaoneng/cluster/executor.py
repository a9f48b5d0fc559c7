"""Running tasks on Dask's workers, and telling its faults as ours."""

import io
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from gaoneng.cluster.connection import connected, no_workers
from gaoneng.cluster.versions import Versions, differences, versions
from gaoneng.errors import GaonengError
from gaoneng.parallel import Pool

WORKERLESS_SECONDS = 60  # for which tasks wait for a worker to come back
MOST_BYTES = 512 << 20  # of one command's pending tasks, which the scheduler keeps


class Worker(NamedTuple):
    name: str
    threads: int
    faults: list[str]
    """How its installation differs from this machine's."""
    transcribes: bool


@contextmanager
def pool_at(address: str) -> Iterator[Pool]:
    with connected(address) as client, _DaskExecutor(client, address) as executor:
        yield Pool(executor, max(sum(client.nthreads().values()), 1), MOST_BYTES)


def workers_of(address: str) -> list[Worker]:
    """Ask every worker what it has installed."""
    with connected(address) as client:
        known = client.scheduler_info(n_workers=-1)["workers"]
        answers = client.run(pickle.loads, _packed_call(versions), on_error="return")
    return [_worker(known[at], answers[at]) for at in sorted(known.keys() & answers.keys())]


def _worker(known: dict[str, Any], answer: Versions | Exception) -> Worker:
    name, threads = str(known["name"]), known["nthreads"]
    if isinstance(answer, Exception):
        return Worker(name, threads, [str(answer)], transcribes=False)
    return Worker(name, threads, differences(answer, versions()), "faster-whisper" in answer)


class _DaskExecutor(Executor):
    """Round Dask's own executor, which would wait for ever for a cluster that has gone."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor = client.get_executor()
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit[**P, Result](
        self, work: Callable[P, Result], /, *args: P.args, **keywords: P.kwargs
    ) -> Future[Result]:
        call = _packed_call(_run, versions(), _packed(partial(work, *args, **keywords)))
        # Dask learns how long each kind of task takes by the start of its key.
        kind = work.__qualname__.strip("_").replace(".", "_")
        if self._client.status != "running":
            raise self._lost()
        sent = self._executor.submit(pickle.loads, call, key=f"{kind}-{uuid4().hex}")
        future = Future[Result]()
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        future.add_done_callback(lambda _: sent.cancel())
        sent.add_done_callback(partial(self._pass_on, future))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Workers write nothing, so none is waited for. Closing the client drops its tasks."""
        self._closed.set()

    def _pass_on(self, future: Future[Any], sent: Future[bytes]) -> None:
        with suppress(InvalidStateError):  # it was cancelled meanwhile
            try:
                future.set_result(pickle.loads(sent.result()))
            except BaseException as error:
                future.set_exception(self._lost() if sent.cancelled() else _as_ours(error))

    def _watch(self) -> None:
        last_seen = time.monotonic()
        while not self._closed.wait(1):
            try:
                if not self._pending or self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
                    self._fail_all(no_workers(self._address))
            except Exception:  # Dask has several errors for a connection that has gone
                self._fail_all(self._lost())

    def _fail_all(self, error: GaonengError) -> None:
        for future in self._pending.copy():
            with suppress(InvalidStateError):
                future.set_exception(error)

    def _lost(self) -> GaonengError:
        return GaonengError(
            f"{self._address} has stopped answering; run the command again to go on"
        )


def _as_ours(error: BaseException) -> BaseException:
    from distributed import KilledWorker

    if isinstance(error, KilledWorker):
        return GaonengError(
            "one task stopped several workers, perhaps for lack of memory; "
            "raise dask worker's --memory-limit"
        )
    return _unlike([str(error)]) if isinstance(error, ImportError) else error


def _unlike(faults: list[str]) -> GaonengError:
    return GaonengError(
        f"a worker's installation differs from this one ({', '.join(faults)}); "
        "gaoneng doctor names the worker"
    )


def _run(wanted: Versions, task: bytes) -> bytes:
    """On a worker. Other versions could give other results, and a worker may join at any time."""
    if faults := differences(versions(), wanted):
        raise _unlike(faults)
    return _packed(pickle.loads(task)())


class _Call:
    """Unpickling it makes the call."""

    def __init__(self, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def _packed_call(function: Callable[..., object], *arguments: object) -> bytes:
    """For `pickle.loads` to run. Dask then sees only bytes, so its scheduler needs no gaoneng."""
    return pickle.dumps(_Call(function, arguments))


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # Linux cannot make a WindowsPath. A worker only names files, and never opens them.
        return (Path, (value.as_posix(),)) if isinstance(value, Path) else NotImplemented


def _packed(value: object) -> bytes:
    _Pickler(packed := io.BytesIO()).dump(value)
    return packed.getvalue()
