"""Made-up comments, with bursts at known times."""

import json
from random import Random

SECONDS = 300
BURSTS = {50: "猫跳上了屋顶", 150: "我養你啊", 250: "面条飞起来了"}
CHATTER = [
    "这是在哪拍的",
    "看饿了",
    "天气不错",
    "继续看",
    "画质可以",
    "他要去哪",
    "原来如此",
    "好安静",
]
CHEERS = ["哈哈哈哈", "笑死我了", "23333", "666", "名场面", "太帅了"]


def audience(name, bursts=BURSTS, seconds=SECONDS, chatter=150, burst=60, more=()):
    """A comments file as a name and bytes. `more` holds further times and texts."""
    random = Random(name)
    said = [(random.uniform(0, seconds - 1), random.choice(CHATTER)) for _ in range(chatter)]
    for at, line in bursts.items():
        said += [
            (at + random.uniform(0, 12), random.choice([line] * 3 + CHEERS)) for _ in range(burst)
        ]
    comments = [
        {"time": round(time, 2), "content": text, "hash": f"{sender:x}"}
        for sender, (time, text) in enumerate([*said, *more])
    ]
    return f"{name}.json", json.dumps({"comments": comments}).encode()


def long_stream(name, comments=70_000):
    """Eight hours, with a burst every ten minutes."""
    bursts = {at: f"第{at // 600}波团战" for at in range(300, 8 * 3600, 600)}
    return audience(name, bursts, 8 * 3600, comments - 400 * len(bursts), 400)


def ass(text):
    """An ASS file of one line."""
    fields = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
    line = f"0,0:00:01.00,0:00:05.00,Default,,0,0,0,,{text}"
    head = "[Script Info]\nScriptType: v4.00+\n"
    return f"{head}\n[Events]\nFormat: {fields}\nDialogue: {line}\n".encode()


def saved(file, folder):
    name, content = file
    (folder / name).write_bytes(content)
    return folder / name
