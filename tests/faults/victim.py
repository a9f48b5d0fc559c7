"""Runs gaoneng with a fault: python victim.py FAULT AMOUNT ARGUMENT...

kill N  sends it SIGKILL at the Nth line that it runs of the code that writes; with 0, counts them
full N  lets no file grow past N bytes
"""

import os
import resource
import signal
import sys
import threading
from itertools import count

from gaoneng import cli, parallel
from gaoneng.engine import embedded
from gaoneng.engine.solr import engine

WRITING = tuple(
    f"gaoneng/{name}.py"
    for name in (
        *("files", "database", "parallel", "library/store", "library/migrations"),
        *("library/index_state", "library/parts", "library/placing", "api/ingesting"),
        *("indexing/index", "engine/embedded"),
        *("methods/models", "api/training", "reel/destination", "reel/cutter", "reel/mux"),
    )
)

# So that a few small videos take workers, and several segments and batches.
parallel.LEAST_BYTES, parallel.cores = 0, lambda: 2
embedded.SEGMENT_CHARACTERS, embedded.MOST_SMALL = 10_000, 2
engine.BATCH_WINDOWS = 25

fault, amount, lines, victim = sys.argv[1], int(sys.argv[2]), count(1), os.getpid()


def on_line(frame, event, argument):
    if os.getpid() == victim and next(lines) == amount:
        os.kill(victim, signal.SIGKILL)
    return on_line


def on_call(frame, event, argument):
    return on_line if frame.f_code.co_filename.endswith(WRITING) else None


if fault == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (amount, amount))
else:
    threading.settrace(on_call)
    sys.settrace(on_call)
status = cli.run(sys.argv[3:])
print(next(lines))
sys.exit(status)
