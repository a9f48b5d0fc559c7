"""pip takes a backend only from within the folder that it builds."""

import runpy
from pathlib import Path

build_wheel = runpy.run_path(str(Path(__file__).parents[1] / "from_source.py"))["build_wheel"]
