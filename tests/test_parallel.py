import json
import subprocess
import sys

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
