"""The package as users get it: built from a git URL into a wheel, and run outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

from tests.sample import NOODLES
from tests.shared import CHECKOUT

# Runs the command from the wheel, with every extra's packages made unimportable.
PLAIN = """
import sys
sys.path.insert(0, sys.argv.pop(1))
sys.modules.update(dict.fromkeys(["torch", "gensim", "scipy", "jieba", "transformers", "fastapi"]))
import gaoneng.cli
assert gaoneng.__file__.startswith(sys.path[0])
gaoneng.cli.main()
"""


def test_a_plain_install_finds_and_searches(tmp_path):
    def run(*line):
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    clone = tmp_path / "clone"
    for name in ("gaoneng", "solr", "indexer"):
        shutil.copytree(CHECKOUT / name, clone / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, clone)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "test"]):
        run(*git, *step)
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--no-index", f"git+{clone.as_uri()}")
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    assert "gaoneng/configsets/windows/conf/schema.xml" in sizes
    assert all(name.startswith("gaoneng") for name in sizes)
    assert sizes["gaoneng/methods/reaction/shipped.npz"] < 5_000_000

    def gaoneng(*arguments):
        line = [sys.executable, "-c", PLAIN, tmp_path / "site", *arguments]
        env = os.environ | {"PATH": ""}  # no Java
        return subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert len(json.loads(gaoneng("find", NOODLES, "--json", "--top", "5").stdout)["clips"]) == 5
    assert gaoneng("index", NOODLES).returncode == 0
    assert "假发" in gaoneng("search", "假发").stdout
    assert '".[learn]"' in gaoneng("train", "--method", "doc2vec").stderr
