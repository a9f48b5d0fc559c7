"""Windows in Solr. Several libraries may share a core: each sees only its own."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import orjson

from gaoneng.engine.interface import Documents, Hit, Query, Scope, clauses, length_norm
from gaoneng.engine.solr.connection import Connection
from gaoneng.errors import GaonengError
from gaoneng.parallel import cores

BATCH_WINDOWS, BATCH_CHARACTERS = 500, 2_000_000
REQUESTS_AT_ONCE = min(max(cores(), 2), 8)
KEYS_A_DELETE = 500


class SolrEngine:
    def __init__(self, url: str, library: str) -> None:
        """`library` is the id of the library that the core or collection at `url` serves."""
        self.connection = Connection(url)
        self.name = self.connection.name
        self._solr, self._answering = self.connection.client, self.connection.answering
        self._library = library

    def _select(self, query: str, filters: Sequence[str], **parameters: Any) -> Any:
        with self._answering():
            results = self._solr.search(
                query,
                fq=[f"library:{_quoted(self._library)}", *filters],
                expandMacros="false",  # or Solr would read ${...} in a comment
                indent="false",
                # Fail if a shard is missing, or if the node is cut off and may not know.
                **{"shards.tolerant": "requireZkConnected"},
                **parameters,
            )
            if "response" not in results.raw_response:
                raise ValueError("no results")
        if results.raw_response.get("responseHeader", {}).get("partialResults"):
            raise GaonengError(f"{self.name} gave only part of an answer; raise its query limits")
        return results

    def windows(self) -> int:
        return int(self._select("*:*", [], rows=0).hits)

    def held(self) -> dict[str, int]:
        facet = {"facet": "true", "facet.field": "video", "facet.limit": -1, "facet.mincount": 1}
        counts = self._select("*:*", [], rows=0, **facet).facets["facet_fields"]["video"]
        return dict(zip(counts[::2], counts[1::2], strict=True))

    def add(self, videos: Iterable[Documents]) -> None:
        sent: deque[Future[None]] = deque()
        # Solr indexes one batch while we prepare the next.
        pool = ThreadPoolExecutor(REQUESTS_AT_ONCE)
        try:
            for batch in self._batches(videos):
                if len(sent) > REQUESTS_AT_ONCE:
                    sent.popleft().result()
                sent.append(pool.submit(self._send, batch))
            for request in sent:
                request.result()
        finally:
            pool.shutdown(cancel_futures=True)
        # Even with nothing sent: a Solr that restarted may have replayed its log over its windows.
        self._commit()

    def _commit(self) -> None:
        self._update({"commit": {}}, slow=True)
        # Overwritten windows count towards IDF until expunged, which only committed ones can be.
        self._update({"commit": {"expungeDeletes": True}}, slow=True)

    def _send(self, batch: list[dict[str, Any]]) -> None:
        self._update(batch)

    def _update(self, message: object, slow: bool = False) -> None:
        # pysolr's `add` would copy and recode the text some thirty times.
        body = "application/json", orjson.dumps(message)
        self.connection.ask(f"{self.connection.core}/update", body=body, slow=slow)

    def _batches(self, videos: Iterable[Documents]) -> Iterator[list[dict[str, Any]]]:
        batch: list[dict[str, Any]] = []
        characters = 0
        for key, texts, pairs in videos:
            for window, (text, pair_line) in enumerate(zip(texts, pairs, strict=True)):
                batch.append(
                    {
                        "id": _id(key, window),
                        "library": self._library,
                        "video": key,
                        "text": text,
                        "pairs": pair_line,
                        "norm": length_norm(text),
                    }
                )
                characters += len(text) + len(pair_line)
                if len(batch) >= BATCH_WINDOWS or characters >= BATCH_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
        if batch:
            yield batch

    def remove(self, keys: Collection[str]) -> None:
        listed = list(keys)
        self._delete(
            f" +video:({' '.join(map(_quoted, listed[at : at + KEYS_A_DELETE]))})"
            for at in range(0, len(listed), KEYS_A_DELETE)
        )

    def clear(self) -> None:
        self._delete([""])

    def _delete(self, conditions: Iterable[str]) -> None:
        with self._answering():
            for condition in conditions:
                self._solr.delete(q=f"+library:{_quoted(self._library)}{condition}")
        self._commit()

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None = None, normed: bool = False
    ) -> list[list[Hit]]:
        filters, parameters = [], {}
        if scope is not None:
            filters = ["{!bool should=$videos should=$windows}"]
            whole = (key for key, windows in scope.items() if windows is None)
            some = (_id(key, window) for key, windows in scope.items() for window in windows or ())
            parameters = {
                "videos": "{!terms f=video}" + ",".join(whole),
                "windows": "{!terms f=id}" + ",".join(some),
            }

        def ask(terms: str, rows: int, order: str) -> list[Hit]:
            found = self._select(
                "{!boost b=norm v=$terms}" if normed else "{!lucene v=$terms}",
                filters,
                terms=terms,
                rows=rows,
                fl="id,score",
                sort=order,
                **parameters,
            )
            places = ((*doc["id"].rsplit("#", 1), doc["score"]) for doc in found.docs)
            return [Hit(key, int(window), score) for key, window, score in places]

        def best(query: Query) -> list[Hit]:
            terms = " ".join(f"{f}:{_quoted(term)}^{w:.9f}" for f, term, w in clauses(query))
            if not terms:
                return []
            # To break ties Solr runs a query twice. With a norm, there is seldom one at the cut.
            if normed:
                hits = ask(terms, top + 1, "score desc")
                if len(hits) <= top or hits[top].score < hits[top - 1].score:
                    return sorted(hits, key=lambda hit: (-hit.score, hit.key, hit.window))[:top]
            return ask(terms, top, "score desc,id asc")

        if len(queries) == 1:
            return [best(queries[0])]
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            return list(pool.map(best, queries))


def _id(key: str, window: int) -> str:
    return f"{key}#{window:06}"


def _quoted(term: str) -> str:
    return '"' + term.replace("\\", "\\\\").replace('"', '\\"') + '"'
