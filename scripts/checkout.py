"""What `python -m indexer` and `python -m query` share: the checkout's Solr and library."""

import os
from pathlib import Path
from typing import NoReturn

from gaoneng.cli import main

CHECKOUT = Path(__file__).resolve().parents[1]


def run(*arguments: str | Path) -> NoReturn:
    os.environ.setdefault("GAONENG_SOLR_URL", "http://127.0.0.1:8983/solr/windows")
    # So that the sample never reaches the user's own library.
    os.environ.setdefault("GAONENG_HOME", str(CHECKOUT / ".gaoneng"))
    main([str(argument) for argument in arguments])
