"""A Dask cluster as a `Pool`. Each task carries all that it needs, and Dask reruns a lost one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context

from gaoneng.parallel import Pool

_enclosing = ContextVar[Pool | None]("enclosing")


def cluster_address(given: str | None) -> str:
    """Empty for none. An empty address overrides the environment's."""
    return (os.environ.get("GAONENG_CLUSTER", "") if given is None else given).strip()


@contextmanager
def cluster_pool(given: str | None) -> Iterator[Pool | None]:
    """The pool at that address, or else that of the enclosing block, or else GAONENG_CLUSTER's."""
    with ExitStack() as stack:
        pool = None
        if given is None and _enclosing in copy_context():
            pool = _enclosing.get()
        elif address := cluster_address(given):
            from gaoneng.cluster.executor import pool_at

            pool = stack.enter_context(pool_at(address))
        with _enclosing.set(pool):
            yield pool
