"""dandanplay's JSON: {"comments": [{"cid", "p": "seconds,mode,colour,sender", "m"}]}."""

from typing import Any

from gaoneng.comments.collector import Row, whole_number
from gaoneng.comments.model import WHITE


def recognises(record: dict[str, Any]) -> bool:
    return "p" in record and "m" in record


def row(record: dict[str, Any]) -> Row:
    fields: list[str] = record["p"].split(",")
    seconds, mode, *rest = fields
    if len(rest) >= 6:  # compatible servers pass on bilibili's own fields
        rest = [rest[1], rest[4]]
    colour, sender = [*rest, "", ""][:2]
    identity = str(record.get("cid", ""))
    return (
        float(seconds),
        record["m"],
        sender,
        identity,
        int(mode),
        whole_number(colour, WHITE),
        False,
    )
