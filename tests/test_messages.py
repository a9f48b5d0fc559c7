"""The catalogue: that it is whole, and how sentences are worded from it."""

import re

import pytest

from gaoneng.messages import localised
from gaoneng.messages.catalogue import SLOT, chinese_templates, numbered, read_table
from gaoneng.messages.page import OPTION, for_page, page_templates
from scripts.messages import messages
from tests import sample
from tests.shared import DATA, needs_shared

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def chinese_locale(monkeypatch):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")


@pytest.fixture(scope="module")
def in_source():
    return messages()


def test_no_message_is_missing(in_source):
    catalogue = read_table("zh.toml")
    lacking = [f"{module}: {text}" for text, module in in_source.items() if not catalogue.get(text)]
    assert not lacking, "run python -m scripts.messages, and fill in gaoneng/messages/zh.toml"


def test_each_translation_takes_its_messages_values():
    for english, chinese in chinese_templates().items():
        given, taken = (set(SLOT.findall(numbered(each))) for each in (english, chinese))
        assert taken == given or ("{0}" in chinese and taken < given), english


def test_the_pages_table_speaks_of_messages_that_exist():
    table, codes = read_table("page.toml"), chinese_templates()
    assert set(table["reworded"]) <= set(codes)
    for sign in [*table["losses"], *table["remedies"]["reading"], *table["remedies"]["login"]]:
        assert any(sign in code for code in [*codes, "--text-column"]), sign


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "a.xml has 1,200 damaged or untimed records, skipped.",
            "a.xml 里有 1,200 条损坏或没有时间的记录，已跳过。",
        ),
        (
            "Left out: b.flv: there is no picture in it; name a video file",
            "已跳过：b.flv：里面没有画面；请使用视频文件",
        ),
        (
            "the library has only comments; add its video first",
            "the library 只有弹幕；请先添加视频",
        ),
        ("only you.xml is a web page, not a comment file.", "only you.xml 是网页，不是弹幕文件。"),
        (
            "c.mp4: No space left on device; make room, and run the command again",
            "c.mp4：磁盘已满；请腾出空间，再运行一次",
        ),
        ("What no catalogue knows {0}.", "What no catalogue knows {0}."),
    ],
    ids=[
        "a count within",
        "one within another",
        "a name like a message",
        "a name with its words",
        "the system's",
        "unknown",
    ],
)
def test_a_sentence_is_worded_whole_and_names_stay(chinese_locale, english, chinese):
    assert localised(english) == chinese


def test_the_page_names_its_controls_and_no_option_that_it_lacks():
    night = "夜话: 3 parts are one night; --no-join keeps them apart."
    assert for_page(night, "en").text == "夜话: 3 parts are one night."
    assert for_page(night, "zh").text == "夜话：3 个分段合为一场。"
    text = "a.csv is not text in a known encoding. Save it as UTF-8, or give --encoding."
    assert for_page(text, "zh")[:2] == (
        "a.csv 不是已知编码的文本。请另存为 UTF-8，或指定“编码”。",
        {"reading"},
    )


def test_nothing_said_of_a_file_or_a_link_names_an_option_on_the_page(in_source):
    wordings = page_templates("en"), page_templates("zh")
    packages = ("comments/", "download/", "files", "library/", "media/", "recordings/", "speech/")
    said = [
        each.get(text, "")
        for text, at in in_source.items()
        if at.startswith(packages)
        for each in wordings
    ]
    assert len(said) > 100 and not list(filter(OPTION.search, said))


def test_the_command_line_speaks_chinese_and_its_json_does_not(command, chinese_locale):
    assert "请检查路径" in command("find", "./无.xml").refusal
    assert "没有这个选项" in command("find", "--nonsense").refusal
    assert "观众说" in command("find", sample.FILES[0]).out
    assert command("find", sample.FILES[0], "--json").rows[0]["method"] == "reaction"
    for arguments in ([], ["cut"], ["embed", "train"]):
        told = command(*arguments, "--help").out
        assert told.startswith("用法") and not re.search(r"[A-Z]?[a-z]+ [a-z]+ [a-z]+\.", told)


@needs_shared
def test_what_is_said_of_real_faulty_files_is_all_in_chinese(tmp_path):
    from gaoneng.comments.read import read_comments
    from gaoneng.errors import GaonengError

    said = []
    for path in [*(DATA / "faults").rglob("*.*"), *(DATA / "formats").rglob("*.*")]:
        if path.stat().st_size < 200_000:
            try:
                said += [(path, note) for note in read_comments(path).notes]
            except GaonengError as error:
                said.append((path, str(error)))
    assert len(said) > 10
    for path, sentence in said:
        text = for_page(sentence, "zh").text.replace(str(path), "").replace(path.name, "")
        assert CHINESE.search(text) and not re.search(r"--[a-z]|( [a-z]+){3}", text), text
