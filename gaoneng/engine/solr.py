"""Solr as the engine. Several libraries may share a core: each sees only its own windows."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import pysolr
import requests

from gaoneng.engine.interface import Documents, Hit, Query, Scope, clauses, length_norm
from gaoneng.errors import GaonengError

CONNECT_SECONDS, ANSWER_SECONDS = 5, 60
BATCH_WINDOWS, BATCH_CHARACTERS = 1000, 2_000_000
REQUESTS_AT_ONCE = 2
KEYS_A_DELETE = 500
CONFIGSET_REMEDY = "make the core from gaoneng's configset, solr/configsets/windows"


class SolrEngine:
    def __init__(self, url: str, library: str) -> None:
        """`url` is the address of a core; `library` is the id of the library that it serves."""
        self.name = f"Solr at {re.sub(r'[^/]*@', '', url)}"
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise GaonengError(
                f"{self.name}: not an address; write it like http://localhost:8983/solr/windows"
            )
        # The admin page's address for a core is what people copy.
        core = re.sub(r"/#/([^/?]+).*", r"/\1", url).rstrip("/")
        self._solr = pysolr.Solr(core, timeout=(CONNECT_SECONDS, ANSWER_SECONDS))
        self._library = library

    @contextmanager
    def _answering(self) -> Iterator[None]:
        try:
            yield
        except (pysolr.SolrError, requests.RequestException, ValueError) as error:
            raise GaonengError(f"{self.name} {_explain(error)}") from error

    def _select(self, query: str, filters: Sequence[str], **parameters: Any) -> Any:
        with self._answering():
            results = self._solr.search(
                query,
                fq=[f"library:{_quoted(self._library)}", *filters],
                expandMacros="false",  # or Solr would read ${...} in a comment
                **parameters,
            )
            if "response" not in results.raw_response:
                raise ValueError("no results")
            return results

    def held(self) -> dict[str, int]:
        facet = {"facet": "true", "facet.field": "video", "facet.limit": -1, "facet.mincount": 1}
        counts = self._select("*:*", [], rows=0, **facet).facets["facet_fields"]["video"]
        return dict(zip(counts[::2], counts[1::2], strict=True))

    def add(self, videos: Iterable[Documents]) -> None:
        sent: list[Future[Any]] = []
        # Solr indexes one batch while we prepare the next.
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            for batch in self._batches(videos):
                if len(sent) >= REQUESTS_AT_ONCE:
                    sent[-REQUESTS_AT_ONCE].result()
                sent.append(pool.submit(self._send, batch))
            for request in sent:
                request.result()
        if sent:
            with self._answering():
                self._solr.commit()

    def _send(self, batch: list[dict[str, Any]]) -> None:
        with self._answering():
            self._solr.add(batch)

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
            # Deleted windows count towards IDF until they are merged away.
            self._solr.commit(expungeDeletes=True)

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

        def best(query: Query) -> list[Hit]:
            terms = " ".join(f"{f}:{_quoted(term)}^{w:.9f}" for f, term, w in clauses(query))
            if not terms:
                return []
            found = self._select(
                "{!boost b=norm v=$terms}" if normed else "{!lucene v=$terms}",
                filters,
                terms=terms,
                rows=top,
                fl="id,score",
                sort="score desc,id asc",
                **parameters,
            )
            places = ((*doc["id"].rsplit("#", 1), doc["score"]) for doc in found.docs)
            return [Hit(key, int(window), score) for key, window, score in places]

        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            return list(pool.map(best, queries))


def _id(key: str, window: int) -> str:
    return f"{key}#{window:06}"


def _quoted(term: str) -> str:
    return '"' + term.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _explain(error: Exception) -> str:
    cause = error.__context__ if isinstance(error, pysolr.SolrError) else error
    if isinstance(cause, requests.Timeout):
        return "did not answer in time; try again when it is less busy"
    if isinstance(cause, requests.exceptions.SSLError):
        return "has a certificate that is not trusted; name its authority in REQUESTS_CA_BUNDLE"
    if isinstance(cause, requests.RequestException):
        return (
            "does not answer; start it (docker compose up -d), "
            "or leave out --solr and GAONENG_SOLR_URL to use the embedded engine"
        )
    status = re.search(r"\(HTTP (\d+)\)", str(error))
    if not status or status[1] == "404":
        return "is not a Solr core; the address ends in the core's name, as in /solr/windows"
    if status[1] in ("401", "403"):
        return "refused the login; give it in the address, as in https://user:password@host/..."
    reason = " ".join(str(error)[status.end() + 1 :].split())[:200]
    remedy = CONFIGSET_REMEDY if "field" in reason else "see Solr's log"
    return f"failed with HTTP {status[1]} {reason}; {remedy}"
