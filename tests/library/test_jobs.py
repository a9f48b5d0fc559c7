"""The job table, as several workers use it at once."""

import subprocess
import sys

import pytest

from gaoneng.library import Library
from gaoneng.library.jobs import MOST_DEATHS

STATES = {"cut": "cutting"}
WORKER = """
import sys
from pathlib import Path
from gaoneng.library import Library
with Library.open(Path(sys.argv[1])) as library:
    while library.jobs.unfinished():
        with library.jobs.claim({"cut": "cutting"}) as job:
            if job:
                print(job.id)
                library.jobs.finish(job, {})
"""


@pytest.fixture
def jobs(tmp_path):
    with Library.open(tmp_path) as library:
        yield library.jobs


def test_racing_workers_run_each_job_once(jobs, tmp_path):
    numbers = [jobs.add("cut", "", None, {"n": n}).id for n in range(200)]
    command = [sys.executable, "-c", WORKER, tmp_path]
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    ran = [int(line) for worker in workers for line in worker.communicate()[0].split()]
    assert [worker.returncode for worker in workers] == [0] * 4
    assert sorted(ran) == numbers


def test_one_videos_jobs_take_turns_while_others_pass(jobs):
    first, second, other = (jobs.add("cut", "", v, {"n": n}) for n, v in enumerate((1, 1, 2)))
    with jobs.claim(STATES) as one, jobs.claim(STATES) as two, jobs.claim(STATES) as none:
        assert (one.id, two.id, none) == (first.id, other.id, None)
        jobs.finish(one, {})
        with jobs.claim(STATES) as three:
            assert three.id == second.id


def test_a_job_that_keeps_killing_its_worker_fails_and_the_next_runs(jobs):
    poison, following = (jobs.add("cut", "", video, {}) for video in (1, 2))
    for _ in range(MOST_DEATHS):
        with jobs.claim(STATES) as job:
            assert job.id == poison.id
    with jobs.claim(STATES) as job:
        assert job.id == following.id
    assert "worker died" in jobs.get(poison.id).error


def test_a_cancelled_job_is_not_run_even_after_its_worker_dies(jobs):
    running, queued = (jobs.add("cut", "", video, {}) for video in (1, 2))
    with jobs.claim(STATES):
        jobs.cancel(running)
        jobs.cancel(queued)
        assert not jobs.forget(running)
    with jobs.claim(STATES) as job:
        assert job is None
    jobs.retry(queued)
    with jobs.claim(STATES) as job:
        assert job.id == queued.id


def test_asking_twice_queues_once(jobs):
    assert jobs.add("cut", "", 1, {"n": 1}) == jobs.add("cut", "", 1, {"n": 1})
    assert len(jobs.unfinished()) == 1
