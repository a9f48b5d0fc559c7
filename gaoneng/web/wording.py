"""Wording the notes and errors of an answer for the page, which names its language in a header.

A script gets them as the command line prints them in English.
"""

from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.routing import APIRoute

from gaoneng.messages import Language
from gaoneng.messages.page import PageMessage, for_page

_SENTENCES = ("error", "task", "kept_because")


def page_language(request: Request) -> Language | None:
    given = request.headers.get("x-page-language")
    return "zh" if given == "zh" else "en" if given else None


def worded(request: Request, message: str) -> str:
    return for_page(message, language).text if (language := page_language(request)) else message


class WordedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_and_word(request: Request) -> Response:
            response, language = await handle(request), page_language(request)
            is_json = response.media_type == "application/json"
            if (
                language
                and is_json
                and any(key in response.body for key in (b'"notes"', b'"error"'))
            ):
                _reword(answer := orjson.loads(response.body), language)
                response.body = orjson.dumps(answer)
                response.headers["Content-Length"] = str(len(response.body))
            return response

        return handle_and_word


def _reword(value: object, language: Language) -> None:
    """Beside `notes` go `warnings`, those that tell of a loss, and the page's `remedies`."""
    if isinstance(value, list):
        for each in value:
            _reword(each, language)
    elif isinstance(value, dict):
        _reword([each for each in value.values() if isinstance(each, list | dict)], language)
        said: list[PageMessage] = []
        for key in filter(value.get, _SENTENCES):
            said.append(for_page(value[key], language))
            value[key] = said[-1].text
        if "notes" in value:
            notes = [for_page(note, language) for note in value["notes"]]
            value["notes"] = [note.text for note in notes]
            value["warnings"] = [note.text for note in notes if note.tells_of_loss]
            value["remedies"] = sorted({r for each in said + notes for r in each.remedies})
