"""Telling two downloads of one video, whatever their names, formats and offsets.

A method that learns from one and is tested on the other has seen the answers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from gaoneng.comments import Comments
from gaoneng.numerics import quantile

FINGERPRINT_TEXTS = 256
LEAST_SHARED, LEAST_SHARE = 5, 0.3
SAME_MOMENT = 1.0  # seconds; some formats keep only whole ones

Fingerprint = dict[int, float]


def digest_of(comments: Comments) -> str:
    """Equal only for the very same comments at the same times."""
    import hashlib

    digest = hashlib.sha256(comments.times.tobytes() + comments.automatic.tobytes())
    for column in (comments.texts, comments.senders):
        digest.update("\0".join(column).encode())
    return digest.hexdigest()[:16]


def are_versions(one: Comments, other: Comments) -> bool:
    """Whether two sets of comments are of one recording, as when its file has grown."""
    said = [
        set(zip(each.times.round(1).tolist(), each.texts, strict=True)) for each in (one, other)
    ]
    if len(said[0] & said[1]) >= LEAST_SHARE * min(map(len, said)):
        return True
    return same_video(*(fingerprint_of(each.times.tolist(), each.texts) for each in (one, other)))


def fingerprint_of(times: list[float], texts: list[str]) -> Fingerprint:
    """When each text first came, for the texts with the lowest hashes."""
    firsts = dict(zip(reversed(texts), reversed(times), strict=True))
    hashed = {crc32(text.encode()): time for text, time in firsts.items()}
    return {key: hashed[key] for key in sorted(hashed)[:FINGERPRINT_TEXTS]}


def same_video(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether many of their texts come the same number of seconds apart."""
    shifts = np.array([one[key] - other[key] for key in one.keys() & other.keys()])
    if len(shifts) < LEAST_SHARED:
        return False
    reach = min(max(one), max(other))
    comparable = min(sum(key <= reach for key in fingerprint) for fingerprint in (one, other))
    aligned = np.count_nonzero(np.abs(shifts - quantile(shifts)) <= SAME_MOMENT)
    return bool(aligned >= max(LEAST_SHARED, LEAST_SHARE * comparable))


def groups(videos: Sequence[tuple[str, Fingerprint]]) -> list[int]:
    """From each video's digest and fingerprint, the place of its first copy, or else its own.

    Two are compared only if several texts that they share come about the same time apart.
    """
    parents = list(range(len(videos)))

    def first(place: int) -> int:
        while parents[place] != place:
            place = parents[place]
        return place

    digests: dict[str, int] = {}
    having = defaultdict[int, list[tuple[int, float]]](list)
    for place, (digest, fingerprint) in enumerate(videos):
        parents[place] = digests.setdefault(digest, place)
        # The shifts of a copy lie within two of these bins.
        votes = Counter(
            (other, (time - then) // (4 * SAME_MOMENT))
            for key, time in fingerprint.items()
            for other, then in having[key]
        )
        for other in {other for (other, _), copies in votes.items() if 2 * copies >= LEAST_SHARED}:
            if same_video(fingerprint, videos[other][1]):
                earlier, later = sorted((first(other), first(place)))
                parents[later] = earlier
        for key, time in fingerprint.items():
            having[key].append((place, time))
    return list(map(first, range(len(videos))))
