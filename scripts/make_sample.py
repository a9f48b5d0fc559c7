"""Write the made-up sample in data/ and label/: python -m scripts.make_sample

No such films or viewers exist. Every line is written here and scattered by a seeded generator.
"""

import json
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from gaoneng.timeline.labels import format_labels
from gaoneng.timeline.spans import Span

CHECKOUT = Path(__file__).resolve().parents[1]
SCENE_GAP = 190  # seconds

REACTIONS = {
    "laugh": "哈哈哈哈 哈哈哈 23333 笑死我了 这段笑死 噗 经典 肚子疼 这段看一次笑一次 草 hhh",
    "awe": "666 太帅了 这段经典 卧槽 名场面 起鸡皮疙瘩了 截图了 这镜头绝了 厉害 好美 再看一遍",
    "tears": "泪目 哭了 这段看一次哭一次 呜呜呜 经典 心疼 眼泪止不住 😭 破防了 这句台词",
    "shock": "卧槽 ？？？ 我的天 吓我一跳 啊啊啊 猝不及防 什么情况 这段高能 妈呀 名场面",
}
WARNINGS = "前方高能 高能预警 要来了 前方名场面"
GREETINGS = "来了 打卡 第一 前排 二刷 有人吗 大家好 慕名而来 三刷报到 新年快乐 一个人看 晚上好"
GOODBYES = "完结撒花 感谢up 再见 撒花 晚安 明天再刷一遍"
CHATTER = """这是在哪拍的 背景音乐叫什么 这个演员好眼熟 字幕有点小 看饿了 有点困 天气不错 他要去哪
    这条街像我老家 没看懂 房间好乱 衣服挺好看 画质可以 路人看镜头了 继续看 嗯 原来如此 他们认识吗
    下雨了 这车有年头了 墙上写的什么 先去倒杯水 节奏有点慢 好安静 门没关 是晚上了吗 桌上有个苹果"""
ARGUMENT = """前面的别剧透 前面的你看懂了吗 别吵了 其实原著不是这样的 因为导演改了所以才这样 举报了
    不喜欢可以不看 根本不是一回事 有点素质好吗"""
LOTTERY = "关注放映室，抽十张电影票"

# For each film, its scenes in order: the reaction, then what viewers say of that scene alone.
FILMS = {
    "sample-noodle-master": [
        ("laugh", "面条把假发卷走了 假发下锅了 假发面一碗"),
        ("awe", "一根面拉过整条街 这拉面手法 面比街还长"),
        ("shock", "评委就是他师父 师父居然没死 原来是师父"),
        ("tears", "面凉了，我再给你下一碗 我再给你下一碗 再给你下一碗啊"),
        ("laugh", "大鹅抢走了奖杯 冠军是大鹅 大鹅赢麻了"),
    ],
    "sample-last-ferry": [
        ("awe", "江上的日出 日出这一幕 金色的江面"),
        ("laugh", "船长居然晕船 晕船的船长 船长吐了"),
        ("tears", "我养你啊 他也说了我养你 我養你啊！"),
        ("shock", "船票是十年前的 十年前的船票 日期不对啊"),
        ("tears", "末班船也等你 末班船也等你啊 末班船等了十年"),
    ],
    "sample-cat-detective": [
        ("laugh", "侦探被纸箱抓住了 纸箱陷阱 猫无法拒绝纸箱"),
        ("shock", "鱼缸里有钥匙 钥匙在鱼缸 金鱼是同伙"),
        ("awe", "屋顶三连跳 这三连跳 落地满分"),
        ("laugh", "推理到一半睡着了 侦探睡着了 说睡就睡"),
        ("shock", "小偷是扫地机器人 居然是扫地机 扫地机器人干的"),
    ],
    "sample-rooftop-band": [
        ("laugh", "拿锅盖当镲 锅盖鼓手 邻居来要锅盖了"),
        ("awe", "奶奶的吉他独奏 奶奶才是吉他手 吉他奶奶"),
        ("tears", "这首歌写给没来的人 写给没来的人 没来的人听到了"),
        ("shock", "全城停电了 这时候停电 停电了怎么唱"),
        ("awe", "整栋楼打着手电合唱 手电大合唱 合唱响起来了"),
    ],
    "sample-moon-courier": [
        ("awe", "地球升起来了 地球好蓝 看地球升起"),
        ("laugh", "月球不包邮 偏远地区不包邮 不包邮啊亲"),
        ("shock", "包裹自己动了 包裹在动 包裹里有东西"),
        ("laugh", "外星人给了差评 差评警告 跨星球差评"),
        ("tears", "收件人是小时候的自己 寄给小时候的自己 小时候的自己签收了"),
    ],
    "sample-night-market": [
        ("laugh", "臭豆腐熏跑了小偷 臭豆腐立功 臭豆腐才是主角"),
        ("awe", "炒饭颠出一条火龙 火龙炒饭 这火龙"),
        ("shock", "卖糖葫芦的是卧底 糖葫芦卧底 整条街都是卧底"),
        ("tears", "灯还亮着，就是在等你 灯还亮着 灯还亮着啊"),
        ("laugh", "城管也来排队了 城管排队买炒饭 排队的城管"),
    ],
}
UNLABELLED = "sample-night-market"
IN_THE_STUDYS_JSON = "sample-last-ferry"


def make_film(name: str) -> tuple[list[tuple[float, str, str]], list[Span]]:
    """Comments as (time, text, sender), and labels."""
    random, scenes = Random(name), FILMS[name]
    seconds = SCENE_GAP * (len(scenes) + 1) + 100
    said: list[tuple[float, str]] = []

    def scatter(lines: str, times: list[float]) -> None:
        said.extend((time, random.choice(lines.split())) for time in times)

    def evenly(copies: int, start: float, end: float) -> list[float]:
        return [random.uniform(start, end) for _ in range(copies)]

    scatter(CHATTER, evenly(seconds // 4, 0, seconds))
    scatter(GREETINGS, [random.expovariate(1 / 15) for _ in range(80)])
    scatter(GOODBYES, evenly(30, seconds - 25, seconds))
    labels = []
    for place, (reaction, lines) in enumerate(scenes, 1):
        start = place * SCENE_GAP + random.randint(-15, 15)
        labels.append(Span(start, start + random.randint(24, 36)))
        crowd = random.randint(22, 45)
        for typed in (REACTIONS[reaction], lines):
            scatter(typed, [start + 8 + random.gammavariate(3, 4) for _ in range(crowd)])
        scatter(WARNINGS, evenly(4, start - 10, start))
    # Busier than some scenes, and no highlight.
    quarrel = random.randint(1, 2) * SCENE_GAP + 90
    scatter(ARGUMENT, evenly(70, quarrel, quarrel + 45))
    if name == UNLABELLED:
        scatter(LOTTERY, evenly(300, 3 * SCENE_GAP + 80, 3 * SCENE_GAP + 150))
    random.shuffle(said)
    return [(round(t, 2), text, f"{random.randrange(900):04x}") for t, text in said], labels


def as_xml(comments: list[tuple[float, str, str]]) -> str:
    rows = (
        f'<d p="{time},1,25,16777215,0,0,{sender},{number}">{escape(text)}</d>\n'
        for number, (time, text, sender) in enumerate(comments, 1)
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<i>\n{"".join(rows)}</i>\n'


def as_json(comments: list[tuple[float, str, str]]) -> str:
    rows = (dict(zip(("time", "content", "hash"), row, strict=True)) for row in comments)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"comments": [\n{lines}\n]}}\n'


def main() -> None:
    for name in FILMS:
        comments, labels = make_film(name)
        suffix, write = (".json", as_json) if name == IN_THE_STUDYS_JSON else (".xml", as_xml)
        (CHECKOUT / "data" / f"{name}{suffix}").write_bytes(write(comments).encode())
        if name != UNLABELLED:
            (CHECKOUT / "label" / f"{name}.txt").write_bytes(format_labels(labels).encode())


if __name__ == "__main__":
    main()
