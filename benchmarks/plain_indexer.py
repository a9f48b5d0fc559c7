"""The peer of `index`: json, jieba and pysolr, as anyone would write it.

python benchmarks/plain_indexer.py FOLDER CORE_URL
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import jieba
import pysolr

solr = pysolr.Solr(sys.argv[2], timeout=60)
for number, path in enumerate(sorted(Path(sys.argv[1]).glob("*.json"))):
    windows = defaultdict(list)
    for comment in json.loads(path.read_bytes())["comments"]:
        words, last = jieba.lcut(comment["content"]), int(comment["time"] // 15)
        for window in range(max(last - 1, 0), last + 1):
            windows[window] += words
    solr.add(
        [
            {"id": f"plain{number}!{window}", "library": "plain", "text": " ".join(words)}
            for window, words in windows.items()
        ]
    )
solr.commit()
