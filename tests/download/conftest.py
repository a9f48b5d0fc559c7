import subprocess

import pytest
from imageio_ffmpeg import get_ffmpeg_exe

from gaoneng.download import retry
from tests.download.bilibili import SECONDS, Bilibili
from tests.download.network import Web


@pytest.fixture(autouse=True)
def web(monkeypatch):
    """No test in this folder can reach anything else, and none really waits."""
    with Web() as server:
        server.capture(monkeypatch)
        monkeypatch.setattr(retry, "sleep", server.sleep)
        yield server


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.delenv("GAONENG_COOKIES", raising=False)


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """Streams as the sites serve them. The sound is short, since only the picture is timed."""
    folder = tmp_path_factory.mktemp("media")
    fragmented = "-movflags frag_keyframe+empty_moov -f mp4"
    recipes = {
        "picture": f"testsrc2=s=32x18:r=1:d={SECONDS} -c:v libx264 {fragmented}",
        "sharp": f"testsrc2=s=64x36:r=1:d={SECONDS} -c:v libx264 {fragmented}",
        "sound": f"sine=d=2 -c:a aac {fragmented}",
        "half": f"testsrc2=s=32x18:r=1:d={SECONDS // 2} -c:v libx264 -bf 0 -f flv",
    }
    for name, recipe in recipes.items():
        command = [get_ffmpeg_exe(), "-v", "error", "-f", "lavfi", "-i", *recipe.split()]
        subprocess.run([*command, "-threads", "1", folder / name], check=True)
    return {name: (folder / name).read_bytes() for name in recipes}


@pytest.fixture
def bilibili(web, media):
    return Bilibili(web, media)
