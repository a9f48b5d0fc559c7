"""Make format-1.zip: a library as commit 5920e36 stores it, and what that commit shows of it.

Run it from a checkout of that commit, with an empty folder to work in:

    python path/to/make.py /srv/clipper
"""

import json
import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path.cwd()))

from gaoneng.api.studio import queueing
from gaoneng.api.studio.holdings import Upload

from tests.reel.videos import X264, make_video
from tests.web.serving import Server

work = Path(sys.argv[1])
data = shutil.copytree("data", work / "data")
video = make_video(work / "market.mp4", 1000, f"{X264} -crf 45 -s 96x54", fps=1, sound=None)
market, ferry, noodles = (
    next(data.glob(f"sample-{name}*")) for name in ("night-market", "last-ferry", "noodle")
)
others = sorted(set(data.glob("sample-*")) - {market, ferry, noodles})
server = Server(work / "home")
for command in (
    ["index", ferry, others[0], "--labels", "label"],
    ["index", noodles, "--labels", "label", "--offset", "-3"],
    ["index", *others[1:], "--join", "--lengths", "30:00", "--labels", "label"],
    ["train", "--method", "reaction", "--force"],
):
    assert server.command(*command).returncode == 0
with server:
    upload = server.add(market, video=video)
    first, second, *_ = upload["clips"]
    server.change(upload, first, verdict="kept", title="假发", end=first["end"] + 2)
    server.change(upload, second, verdict="rejected")
    server.post(f"videos/{upload['id']}/clips", start=10, end=20, title="mine")
    server.settled("videos/4")
    server.post("videos/4/clips", start=1900, end=1930, title="second part")
    reviews = [server.settled(f"videos/{each['id']}") for each in server.get("videos")]
# With no server running, these stay queued.
os.environ["GAONENG_HOME"] = str(server.home)
(queued := Upload("queued.csv")).write("time,text\n1,排队\n2,排队\n".encode())
queued.finish()
queueing.add_files({"comments": queued})
queueing.cut([queueing.Piece(upload["id"], 10, 20)], queueing.ReelOptions())
listed = list(map(json.loads, server.command("list", "--json").stdout.splitlines()))
(work / "shown.json").write_text(json.dumps({"list": listed, "reviews": reviews}))
video.unlink()
shutil.rmtree(data)
shutil.make_archive(str(Path(__file__).with_name("format-1")), "zip", work)
