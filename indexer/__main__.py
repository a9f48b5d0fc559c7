"""python -m indexer: index data/ and label/ into the compose file's Solr."""

import sys

from scripts.checkout import CHECKOUT, run

run("index", CHECKOUT / "data", "--labels", CHECKOUT / "label", *sys.argv[1:])
