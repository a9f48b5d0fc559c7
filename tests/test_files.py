import subprocess
import sys

from gaoneng.files import replacing, write_text

KILLED_WRITER = """
import os, pathlib, sys
from gaoneng.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""


def test_a_killed_writers_draft_is_swept_and_a_live_ones_is_not(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path / "a.txt"])
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["half", "old"]
    with replacing(tmp_path / "b.txt") as draft:
        draft.write_text("slow")
        write_text(tmp_path / "a.txt", "new")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["new", "slow"]
