import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from gaoneng import parallel

# In a process of its own, as the tests' has threads and so would not fork. It has no
# `if __name__ == "__main__"`, which a user's program does not need either.
PROGRAM = """
import json, os, sys, threading, time
from gaoneng import GaonengError, parallel

parallel.may_spawn = True  # as the docs of 0.1 asked

def work(task):
    if task == "die":
        os._exit(1)
    time.sleep(0.02 * (task % 3))
    return task, os.getpid()

parallel.cores = lambda: 1 if sys.argv[1] == "one core" else 2
if sys.argv[1] == "threads":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
drawn, ahead, done, threads = [], [], [], threading.active_count()
for each in parallel.spread(work, (drawn.append(n) or n for n in range(30)), lambda _: 1 << 26):
    ahead.append(len(drawn) - len(done))
    done.append(each)
assert threading.active_count() == threads  # or the next call could not fork
error = None
try:
    if sys.argv[1] != "one core":
        list(parallel.spread(work, [1, "die"], lambda _: 1 << 20))
except GaonengError as raised:
    error = str(raised)
print(json.dumps([[n for n, _ in done], {p for _, p in done} == {os.getpid()}, ahead, error]))
"""


@pytest.mark.parametrize("start", ["fork", "threads", "one core"])
def test_work_comes_back_in_order_with_little_pending(tmp_path, start):
    (tmp_path / "program.py").write_text(PROGRAM)
    printed = subprocess.check_output([sys.executable, tmp_path / "program.py", start])
    results, in_this_process, ahead, error = json.loads(printed)
    assert results == list(range(30))
    assert in_this_process == (start == "one core")
    assert max(ahead) <= 3  # two such tasks fill the allowance, and one waits
    assert start == "one core" or "worker process died" in error


def test_a_given_executor_does_the_work_and_stays_open():
    def work(task):
        return task, threading.current_thread().name.startswith("given")

    with ThreadPoolExecutor(3, "given") as executor:
        done = parallel.spread(work, range(40), lambda _: 1 << 20, parallel.Pool(executor, 3))
        assert list(done) == [(task, True) for task in range(40)]
        assert executor.submit(int).result() == 0


MISHAP = """
import os, signal, sys, threading
from multiprocessing.connection import Connection
from gaoneng import parallel

def half_sent(pipe, data):
    os.write(pipe.fileno(), (99).to_bytes(4, "big") + b"half")
    os._exit(9)

def work(task):
    mishap, _ = task
    if mishap == "dies while answering":
        Connection._send_bytes = half_sent
    elif mishap == "raises":
        raise MemoryError("no room")
    elif mishap == "is interrupted":
        os.kill(os.getppid(), signal.SIGINT)
    elif mishap == "is orphaned":
        os.kill(os.getppid(), signal.SIGKILL)
    if mishap.startswith("is"):
        threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
parallel.cores = lambda: 2
if sys.argv[2:]:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
# More than a pipe holds is still on its way to the workers when the mishap comes.
tasks = [(mishap, bytes(1 << 20)) for mishap in ["", sys.argv[1], *["is slow"] * 6]]
try:
    list(parallel.spread(work, tasks, lambda _: 1 << 20))
except BaseException as error:
    print(repr(error) if threading.active_count() == 1 else 'a thread is left')
"""


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [
        ("dies while answering", "GaonengError('a worker process died"),
        ("raises", "MemoryError('no room')"),
        ("is interrupted", "KeyboardInterrupt()"),
    ],
)
def test_a_mishap_ends_the_work_and_its_workers(mishap, raised):
    command = [sys.executable, "-c", MISHAP, mishap]
    run = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    try:
        assert run.communicate(timeout=100)[0].startswith(raised)
        with pytest.raises(ProcessLookupError):
            os.killpg(run.pid, 0)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)


@pytest.mark.parametrize("threads", [[], ["threads"]])
def test_workers_exit_when_the_parent_is_killed(threads):
    # The output is read to its end, which comes only when every worker has gone.
    command = [sys.executable, "-c", MISHAP, "is orphaned", *threads]
    assert subprocess.run(command, capture_output=True, timeout=100).returncode == -signal.SIGKILL
