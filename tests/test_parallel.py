import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

# In a process of its own, as the tests' has threads and so would not fork.
PROGRAM = """
import json, os, sys, threading, time
from gaoneng import GaonengError, parallel

def work(task):
    if task == "die":
        os._exit(1)
    time.sleep(0.02 * (task % 3))
    return task, os.getpid()

if __name__ == "__main__":
    parallel.cores = lambda: 2
    if sys.argv[1] != "fork":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    parallel.may_spawn = sys.argv[1] == "spawn"
    drawn, ahead, done = [], [], []
    for each in parallel.spread(work, (drawn.append(n) or n for n in range(30)), lambda _: 1 << 26):
        ahead.append(len(drawn) - len(done))
        done.append(each)
    error = None
    try:
        if sys.argv[1] != "here":
            list(parallel.spread(work, [1, "die"], lambda _: 1 << 20))
    except GaonengError as raised:
        error = str(raised)
    print(json.dumps([[n for n, _ in done], {p for _, p in done} == {os.getpid()}, ahead, error]))
"""


@pytest.mark.parametrize("start", ["fork", "spawn", "here"])
def test_work_comes_back_in_order_with_little_in_hand(tmp_path, start):
    (tmp_path / "program.py").write_text(PROGRAM)
    printed = subprocess.check_output([sys.executable, tmp_path / "program.py", start])
    results, in_this_process, ahead, error = json.loads(printed)
    assert results == list(range(30))
    assert in_this_process == (start == "here")
    assert max(ahead) <= 3  # two such tasks fill the allowance, and one waits
    assert start == "here" or "worker process died" in error


MISHAP = """
import os, signal, sys, threading
from multiprocessing.connection import Connection
from gaoneng import parallel

def half_sent(pipe, data):
    os.write(pipe.fileno(), (99).to_bytes(4, "big") + b"half")
    os._exit(9)

def work(mishap):
    if mishap == "dies while answering":
        Connection._send_bytes = half_sent
    elif mishap == "raises":
        raise MemoryError("no room")
    elif mishap == "is interrupted":
        os.kill(os.getppid(), signal.SIGINT)
        threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
parallel.cores = lambda: 2
try:
    list(parallel.spread(work, ["", sys.argv[1]], lambda _: 1 << 20))
except BaseException as error:
    print(repr(error))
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
