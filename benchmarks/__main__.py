"""Every timing: python -m benchmarks [PART ...]. It prints the tables of docs/speed.md."""

import compileall
import subprocess
import sys

from tests.shared import CHECKOUT, DATA

PARTS = (
    "features",
    "finding",
    "indexing",
    "scale",
    "cut",
    "post",
    "web",
    "readers",
    "units",
    "captions",
    "speech",
    "sync",
)

if __name__ == "__main__":
    parts = sys.argv[1:] or PARTS
    if not set(parts) <= set(PARTS):
        sys.exit(f"Choose from {', '.join(PARTS)}.")
    if not DATA.is_dir():
        sys.exit(f"The benchmarks need real data in {DATA}; see docs/speed.md.")
    compileall.compile_dir(CHECKOUT / "gaoneng", quiet=1)  # as an install does
    for part in parts:
        print(f"## {part}\n", flush=True)
        program = f"from benchmarks.{part} import main; main()"
        subprocess.run([sys.executable, "-c", program], cwd=CHECKOUT, check=True)
