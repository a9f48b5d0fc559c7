"""Windows in Solr. Several libraries may share a core: each sees only its own."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from urllib.parse import urlencode

import orjson

from gaoneng.engine.interface import FIELDS, Documents, Hit, Query, Scope, clauses, length_norm
from gaoneng.engine.solr.connection import Connection
from gaoneng.errors import GaonengError
from gaoneng.parallel import cores

BATCH_WINDOWS, BATCH_CHARACTERS = 500, 2_000_000
REQUESTS_AT_ONCE = min(max(cores(), 2), 8)
KEYS_A_DELETE = 500
# Deleted windows count towards IDF until their segment is rewritten, which takes seconds in a large
# core. So that is asked for only in a small one, or after a change that was large itself.
SMALL_CORE, LARGE_SHARE = 20_000, 0.02


class SolrEngine:
    def __init__(self, url: str, owner: str, *former: str) -> None:
        """Windows that were sent under the library's `former` ids are its own too, to delete."""
        self.connection = Connection(url)
        self.name = self.connection.name
        self._solr, self._answering = self.connection.client, self.connection.answering
        self.owner = owner
        self._own = f"library:({' '.join(map(_quoted, (owner, *former)))})"

    def _select(self, query: str, filters: Sequence[str], **parameters: Any) -> Any:
        with self._answering():
            results = self._solr.search(
                query,
                fq=[self._own, *filters],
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

    def held(self, keys: Collection[str] | None = None) -> dict[str, int]:
        among = [] if keys is None else ["{!terms f=video cache=false}" + ",".join(keys)]
        facet = {"facet": "true", "facet.field": "video", "facet.limit": -1, "facet.mincount": 1}
        counts = self._select("*:*", among, rows=0, **facet).facets["facet_fields"]["video"]
        return dict(zip(counts[::2], counts[1::2], strict=True))

    def windows_with_words(self) -> int:
        # Every library's count, as they do towards IDF.
        with self._answering():
            return int(self._solr.search("norm:*", rows=0).hits)

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        listed = ",".join(term.replace("\\", "\\\\").replace(",", "\\,") for term in terms)
        form = {"terms.fl": field, "terms.list": listed, "json.nl": "map", "expandMacros": "false"}
        body = "application/x-www-form-urlencoded", urlencode(form).encode()
        with self._answering():
            found = self.connection.ask(f"{self.connection.core}/terms", body=body)["terms"]
            return [found.get(field, {}).get(term, 0) for term in terms]

    def add(self, videos: Iterable[Documents]) -> None:
        sent: deque[Future[None]] = deque()
        windows = 0
        # Solr indexes one batch while we prepare the next.
        pool = ThreadPoolExecutor(REQUESTS_AT_ONCE)
        try:
            for batch in self._batches(videos):
                if len(sent) > REQUESTS_AT_ONCE:
                    sent.popleft().result()
                windows += len(batch)
                sent.append(pool.submit(self._send, batch))
            for request in sent:
                request.result()
        finally:
            pool.shutdown(cancel_futures=True)
        # Even with nothing sent: a Solr that restarted may have replayed its log over its windows.
        self._update({"commit": {}}, slow=True)
        self._expunge(windows)

    def _expunge(self, changed: int) -> None:
        with self._answering():
            in_core = int(self._solr.search("*:*", rows=0).hits)
        if in_core <= SMALL_CORE or changed >= LARGE_SHARE * in_core:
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
        for key, *fields in videos:
            for window, lines in enumerate(zip(*fields, strict=True)):
                document: dict[str, Any] = {
                    field: line for field, line in zip(FIELDS, lines, strict=True) if line
                }
                if "text" in document:
                    document["norm"] = length_norm(document["text"])
                batch.append(
                    document | {"id": _id(key, window), "library": self.owner, "video": key}
                )
                characters += sum(map(len, lines))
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
        before = self.windows()
        with self._answering():
            for condition in conditions:
                self._solr.delete(q=f"+{self._own}{condition}")
        self._update({"commit": {}}, slow=True)
        self._expunge(before - self.windows())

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
                minExactCount=rows,  # so Lucene may skip the windows that cannot be among the best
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
