import numpy as np
import orjson

import gaoneng
from gaoneng import numerics
from gaoneng.comments import collector, read_comments
from gaoneng.progress import QUIET
from gaoneng.text import tokens
from tests.shared import CHECKOUT


def test_a_large_shuffled_file_keeps_each_comment_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(collector, "_FIT_IN_CACHE", 1000)
    monkeypatch.setattr(collector, "_UNPACKED_AT_ONCE", 700)
    texts = [("", "高能", f"😂{n}", f"a\nb {n}")[n % 4] for n in range(12_000)]
    records = [{"time": n / 10, "content": text, "hash": f"u{n}"} for n, text in enumerate(texts)]
    records[7]["mode"] = 7  # positioned, so left out
    np.random.default_rng(0).shuffle(records)
    (path := tmp_path / "shuffled.json").write_bytes(orjson.dumps({"comments": records}))
    comments, kept = read_comments(path), [n for n in range(len(texts)) if n != 7]
    assert comments.texts == [texts[n] for n in kept]
    assert comments.senders == [f"u{n}" for n in kept]


def test_batches_in_threads_give_the_same_highlights(monkeypatch):
    sample = CHECKOUT / "data" / "sample-night-market.xml"
    at_once = gaoneng.find(sample, progress=QUIET)
    monkeypatch.setattr(
        tokens, "_BATCH", len(at_once.video.comments) // (3 * numerics.MOST_THREADS)
    )
    in_batches = gaoneng.find(sample, progress=QUIET)
    assert at_once.clips and in_batches.as_dict(curve=True) == at_once.as_dict(curve=True)
