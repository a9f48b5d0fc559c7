"""A made-up crowd, and its comments as crawlers and spreadsheets of many kinds save them."""

import csv
import io
import json
import random
import zipfile
from datetime import UTC, datetime
from xml.sax.saxutils import escape

START = 1767268800
CHATTER = ["well played, wow", "前方高能", "2333", "a: b", ">_< 紧张", "下饭", "hmm", "来了来了"]


def crowd(length=600, size=200, seed=0):
    """Rows of seconds, text and sender: chatter, and bursts in which everyone says one thing."""
    random_ = random.Random(seed)
    said = [(random_.uniform(1, length), random_.choice(CHATTER)) for _ in range(size // 2)]
    for burst in range(bursts := max(size // 50, 1)):
        start = random_.uniform(1, length - 12)
        said += [
            (start + 12 * random_.random(), f"哈哈{burst}") for _ in range(size // 2 // bursts)
        ]
    rows = sorted((round(time, 3), text, f"u{random_.randrange(40)}") for time, text in said)
    return [(0.0, "first", "u0"), *rows[1:]]


def ms(seconds):
    return round(seconds * 1000)


def clock(seconds):
    return f"{int(seconds // 3600)}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"


def date(seconds, layout="%Y-%m-%dT%H:%M:%S.%fZ"):
    return datetime.fromtimestamp(START + seconds, UTC).strftime(layout)


def table(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def as_json(value):
    return json.dumps(value, ensure_ascii=False)


def workbook(*sheets):
    """XLSX with each list of rows as a sheet. A number in a tuple is shown as mm:ss."""
    spec = "http://schemas.openxmlformats.org"
    kinds = f"{spec}/officeDocument/2006/relationships"

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        style, number = (1, value[0]) if isinstance(value, tuple) else (0, value)
        return f'<c r="{place}" s="{style}"><v>{number}</v></c>'

    def row(n, values):
        cells = (cell(value, f"{chr(65 + at)}{n}") for at, value in enumerate(values))
        return f'<row r="{n}">{"".join(cells)}</row>'

    def links(*targets):
        each = (
            f'<Relationship Id="r{n}" Type="{kinds}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets)
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    numbers = range(len(sheets))
    listed = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
    members = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(
            *(("worksheet", f"worksheets/{n}.xml") for n in numbers)
        ),
        "xl/styles.xml": (
            '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="45"/></cellXfs></styleSheet>'
        ),
    }
    for n, rows in enumerate(sheets):
        data = "".join(row(*each) for each in enumerate(rows, 1))
        members[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, markup in members.items():
            archive.writestr(name, markup)
    return packed.getvalue()


def _each(record, around=lambda records: records):
    return lambda rows: as_json(around([record(*row) for row in rows]))


def _lines(line, before="", after=""):
    return lambda rows: before + "\n".join(line(*row) for row in rows) + after


def _by_field(record):
    return lambda rows: table(record(*rows[0]), [record(*row).values() for row in rows])


def _bahamut(t, text, who):
    return {"": 0, "text": text, "size": 1, "position": 0, "time": int(t * 10), "userid": who}


def _live_message(t, text, who):
    about = [0, 1, 25, 255, ms(START + t), 5, 0, "ab", 0, 0]
    gift = {"cmd": "SEND_GIFT", "data": {"uname": who, "timestamp": START}}
    return f"{as_json(gift)}\n{as_json({'cmd': 'DANMU_MSG', 'info': [about, text, [who, 'n']]})}"


def _events(t, text, who):
    kinds = {"WebcastChatMessage": text, "WebcastGiftMessage": "送出小花"}
    common = {"common": {"createTime": ms(START + t)}, "user": {"id": who}}
    return "\n".join(as_json({"method": k, **common, "content": v}) for k, v in kinds.items())


_BILILIVE_GO = (
    "[Script Info]\nTitle: Bilibili Danmaku\n\n[V4+ Styles]\nStyle: Danmaku,Sans,36\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:00.00,0:00:09.00,Gift,,0,0,40,Banner;5;0;30,u1 赠送 小花\n"
)
SHAPES = {
    "bilibili segment": _each(
        lambda t, text, who: (
            ({"progress": ms(t)} if t else {})
            | {"midHash": who, "content": text, "ctime": START + ms(t) * 7919 % 10**7}
        )
    ),
    "milliseconds as strings": _each(
        lambda t, text, who: {"time_offset": str(ms(t)), "content": text, "nick": who},
        lambda records: {"barrage_list": records},
    ),
    "under a status": _each(
        lambda t, text, who: {"type": 0, "uid": who, "content": text, "time": ms(t)},
        lambda records: {"time": 5, "msg": "ok", "data": {"items": records}},
    ),
    "after a long list of gifts": _each(
        lambda t, text, who: {"offset": t, "text": text, "user": who},
        lambda records: {"gifts": [{"time": 1, "name": "g" * 99}] * 1500, "chat": records},
    ),
    "nested, with runs": _each(
        lambda t, text, who: {
            "node": {
                "commenter": {"id": who},
                "contentOffsetSeconds": int(t),
                "createdAt": date(t + 99),
                "message": {"fragments": [{"text": text[:1]}, {"text": text[1:]}]},
            }
        },
        lambda records: [{"data": {"edges": records[:9]}}, {"data": {"edges": records[9:]}}],
    ),
    "packed fields in pages": _each(
        lambda t, text, who: {"c": f"{t},16777215,1,25,{who}", "m": text, "u": who},
        lambda records: [[], records[:9], records[9:]],
    ),
    "by id": _each(
        lambda t, text, who: {"t": t, "text": text, "user": who},
        lambda records: {f"{n}": record for n, record in enumerate(records)},
    ),
    "rows as lists": _each(
        lambda *row: list(row), lambda rows: {"columns": ["time", "text", "uid"], "data": rows}
    ),
    "bahamut json": _each(_bahamut),
    "live log": _lines(
        lambda t, text, who: as_json({"uid": who, "msg": text, "timestamp": ms(START + t)})
    ),
    "blrec raw": _lines(_live_message),
    "chat among gifts": _lines(_events),
    "xml children": _lines(
        lambda t, text, who: f"<chat><u>{who}</u><m><![CDATA[{text}]]></m><t>{t}</t></chat>",
        "<root>",
        "</root>",
    ),
    "xml attributes": _lines(
        lambda t, text, who: f'<msg offset_ms="{ms(t)}" from="{who}">{escape(text)}</msg>',
        "<log>",
        "</log>",
    ),
    "twitch text": _lines(lambda t, text, who: f"[{clock(t)}] <{who}> {text}"),
    "chatterino": _lines(
        lambda t, text, who: f"[{date(t + 43000, '%H:%M:%S')}] {who}: {text}",
        f"# Start logging at {date(43000, '%Y-%m-%d %H:%M:%S')} UTC\n",
    ),
    "with badges": _lines(lambda t, text, who: f"{clock(t)} | (Member (1 year)) {who}: {text}"),
    "logging module": _lines(
        lambda t, text, who: f"{date(t, '%Y-%m-%d %H:%M:%S,%f')[:-3]} - INFO - {who}: {text}"
    ),
    "tagged log": _lines(
        lambda t, text, who: f"{clock(t)} 【弹幕】{who}：{text}\n{clock(t)} 【礼物】{who}：小花"
    ),
    "name first": _lines(lambda t, text, who: f"{who} [{clock(t)}]: {text}"),
    "twitch irc": _lines(
        lambda t, text, who: f"@mod=0;tmi-sent-ts={ms(START + t)} :{who}!a@b PRIVMSG #c :{text}"
    ),
    "bililive-go": _lines(
        lambda t, text, who: (
            f"Dialogue: 0,{clock(t)}.00,9:00:00.00,Danmaku,,0,0,40,Banner;5;0;30,"
            f"{{\\c&H00FFFFFF&}}{who}: {text}"
        ),
        _BILILIVE_GO,
    ),
    "bahamut csv": _by_field(_bahamut),
    "mango csv": _by_field(
        lambda t, text, who: {"id": 67 * 10**17, "uid": who, "content": text, "add_time": ms(t)}
    ),
    "workbook": lambda rows: workbook([["说明"], ["无"]], [["时间", "弹幕", "用户"], *rows]),
    "workbook of MM:SS typed into Excel": lambda rows: workbook(
        [["time", "text", "user"], *([(int(t) / 1440,), text, who] for t, text, who in rows)]
    ),
    "workbook of durations": lambda rows: workbook(
        [["time", "text", "user"], *([(t / 86400,), text, who] for t, text, who in rows)]
    ),
}
