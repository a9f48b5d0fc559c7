"""python -m query VIDEO [--compare]: rank a video's windows in the compose file's Solr."""

import sys

from scripts.checkout import run

arguments = [argument for argument in sys.argv[1:] if argument != "--compare"]
if "--compare" in sys.argv:
    run("compare", *arguments)
run("find", "--method", "tfidf", *arguments)
