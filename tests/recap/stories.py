"""Small stories, and the ways in which people save them."""

import re
import textwrap
from pathlib import Path

from gaoneng.progress import Progress
from gaoneng.recap.reading import read_story

FOUNTAIN = Path(__file__).with_name("lighthouse.fountain")

# Each scene's start in seconds, and its lines; a line takes three seconds.
HEIST = {
    10: ["The diamond arrives at the museum tonight, Nora.", "Then we steal the diamond tonight."],
    100: ["The guard changes at midnight, Felix.", "I have the key to the museum vault."],
    200: ["Would any of you care for some soup?", "It is tomato, with a little basil on top."],
    300: ["The vault is empty and the diamond is gone, Nora.", "The guard has betrayed us, Felix."],
    400: ["The police have the guard and the diamond.", "We leave for Lisbon at dawn, Nora."],
}
CHINESE = {
    10: ["王小明，你爸爸把饭店卖给了银行", "我一定要把饭店买回来"],
    100: ["厨师大赛的奖金有一百万", "王小明报名参加了厨师大赛"],
    200: ["有人偷走了爷爷留下的菜谱", "没有菜谱，我就自己做一道新菜"],
    300: ["厨师大赛的冠军是王小明", "饭店终于回到我们家了"],
}


class Told(Progress):
    def __init__(self):
        self.notes, self.tasks = [], []

    def note(self, message):
        self.notes.append(message)

    def update(self, task, done, total):
        self.tasks.append((task, done, total))


def cues_of(scenes):
    return [
        (start + 3 * at, start + 3 * at + 2.5, text)
        for start, lines in scenes.items()
        for at, text in enumerate(lines)
    ]


def stamp(seconds, mark=",", digits=3):
    whole, part = divmod(round(seconds * 10**digits), 10**digits)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{part:0{digits}}"


def srt(cues):
    return "".join(
        f"{n}\n{stamp(a)} --> {stamp(b)}\n{t}\n\n" for n, (a, b, t) in enumerate(cues, 1)
    )


def vtt(cues):
    return "WEBVTT\n\n" + "".join(
        f"NOTE checked\n\ncue-{a}\n{stamp(a, '.')} --> {stamp(b, '.')} line:90%\n{text}\n\n"
        for a, b, text in cues
    )


def ass(cues):
    return "[Script Info]\nScriptType: v4.00+\n\n[Events]\n" + "".join(
        f"Dialogue: 0,{stamp(a, '.', 2)[1:]},{stamp(b, '.', 2)[1:]},Default,,0,0,0,,{text}\n"
        for a, b, text in cues
    )


def typeset(story):
    """As a shooting script: indented, wrapped and numbered, with a head on each page."""
    rows = []
    for number, scene in enumerate(story.scenes, 1):
        heading = scene.heading if "." in scene.heading else f"INT. {scene.heading}"
        rows += [f"{number:<5}{heading:<60}{number}", ""]
        for line in scene.lines:
            indent, width = (15, 35) if line.speaker else (5, 58)
            rows += [" " * 25 + line.speaker.upper()] if line.speaker else []
            rows += [*(" " * indent + row for row in textwrap.wrap(line.text, width)), ""]
        rows += [" " * 50 + "(CONTINUED)", f"\f{number + 1:>70}.", "", "     CONTINUED:", ""]
    return "\n".join(rows)


def saved(folder, text, name="story.txt", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def story_of(folder, text, **options):
    return read_story(saved(folder, text, **options), None, Told())


def lines_by_scene(story):
    return [[(line.speaker, line.text) for line in scene.lines] for scene in story.scenes]


def word_count(text):
    return len(re.findall(r"\S+", text))
