"""Reaching Solr, and saying in one line why it cannot be. No message or log has the password."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

import pysolr
import requests

from gaoneng.errors import GaonengError

CONNECT_SECONDS, ANSWER_SECONDS = 5, 60
SLOW_TIMES = 10  # as long, for work that grows with the index
COMPOSE_UPDATE = "docker compose up -d --force-recreate solr"
CONFIGSET_REMEDY = (
    f"give it gaoneng's configset with {COMPOSE_UPDATE}, or for another Solr as gaoneng doctor says"
)
# The login runs to the last @, so a password needs no escaping unless it has a %.
_ADDRESS = re.compile(r"(?P<scheme>[A-Za-z]+://)?(?:(?P<login>.*)@)?(?P<place>.*)", re.DOTALL)
# What reading an answer raises if another kind of server gave it.
_NOT_SOLRS = (ValueError, LookupError, TypeError, AttributeError)


@lru_cache(4)
def _session(core: str, process: int) -> requests.Session:
    """Kept, so that each search need not connect and shake hands anew. A fork gets its own."""
    return requests.Session()


class Connection:
    def __init__(self, url: str) -> None:
        """`url` is the address of a core or a collection, with or without a login."""
        address = _ADDRESS.fullmatch(url.strip())
        assert address
        bare = (address["scheme"] or "") + address["place"]
        # The admin page's address for a core is what people copy.
        self.url = re.sub(r"/#/([^/?]+).*", r"/\1", bare).rstrip("/")
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        # With no path, the host would pass for the core, and the login go to a host named admin.
        if not valid or not parts.path or re.search("[?#]", self.url):
            # Not repeated, as a login that is mistyped cannot be told from the rest.
            raise GaonengError(
                "--solr or GAONENG_SOLR_URL is not an address of a core; "
                "write it like http://localhost:8983/solr/windows"
            )
        self.name = f"Solr at {self.url}"
        self.node, _, self.core = self.url.rpartition("/")
        user, _, password = (address["login"] or "").partition(":")
        self.client = pysolr.Solr(
            self.url,
            timeout=(CONNECT_SECONDS, ANSWER_SECONDS),
            auth=(unquote_to_bytes(user), unquote_to_bytes(password)) if user else None,
            session=_session(self.url, os.getpid()),
        )

    @contextmanager
    def answering(self) -> Iterator[None]:
        try:
            yield
        except (pysolr.SolrError, requests.RequestException, *_NOT_SOLRS) as error:
            raise GaonengError(f"{self.name} {_explain(error)}") from error

    def ask(
        self,
        path: str,
        parameters: Mapping[str, object] | None = None,
        body: tuple[str, bytes] | None = None,
        slow: bool = False,
    ) -> Any:
        """What pysolr has no call for. `path` is below the node, and `body` comes with its type."""
        with self.answering():
            answer = self.client.get_session().request(
                "POST" if body else "GET",
                f"{self.node}/{path}",
                params={name: str(value) for name, value in (parameters or {}).items()},
                data=body[1] if body else None,
                headers={"Content-Type": body[0]} if body else {},
                auth=self.client.auth,
                timeout=(CONNECT_SECONDS, ANSWER_SECONDS * (SLOW_TIMES if slow else 1)),
            )
            if not answer.ok:
                is_json = "json" in answer.headers.get("Content-Type", "")
                reason = answer.json().get("error", {}).get("msg", "") if is_json else ""
                raise pysolr.SolrError(f"(HTTP {answer.status_code}): {reason}")
            return answer.json()


def _explain(error: Exception) -> str:
    cause = error.__context__ if isinstance(error, pysolr.SolrError) else error
    if isinstance(cause, requests.Timeout):
        return "did not answer in time; try again when it is less busy"
    if isinstance(cause, requests.exceptions.SSLError):
        if "CERTIFICATE" not in str(cause):
            return "does not speak TLS; check whether the address should start with http://"
        return "has a certificate that is not trusted; name its authority in REQUESTS_CA_BUNDLE"
    if isinstance(cause, requests.RequestException) and not isinstance(cause, ValueError):
        return (
            "does not answer; start it (docker compose up -d), "
            "or leave out --solr and GAONENG_SOLR_URL to use the embedded engine"
        )
    status = re.search(r"\(HTTP (\d+)\)", str(error))
    if not status or status[1] == "404":
        return (
            "is not a Solr core or collection; the address ends in its name, as in /solr/windows, "
            "and on SolrCloud gaoneng create-collection makes it"
        )
    if status[1] == "401":
        return "refused the login; give it in the address, as in https://user:password@host/..."
    if status[1] == "403":
        return "does not allow that to this user; grant it in Solr's security settings"
    reason = " ".join(str(error)[status.end() + 1 :].split())[:200]
    remedy = CONFIGSET_REMEDY if "field" in reason else "see gaoneng doctor, and Solr's log"
    return f"failed with HTTP {status[1]} {reason}; {remedy}"
