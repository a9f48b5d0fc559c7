"""Finds the sentences in the source that a user may be shown.

`python -m scripts.messages` adds those that are new to gaoneng/messages/zh.toml, with nothing
after the equals sign, and takes out those that are gone.
"""

import ast
import json
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path

from gaoneng.messages.catalogue import SLOT

PACKAGE = Path(__file__).parents[1] / "gaoneng"
CATALOGUE = PACKAGE / "messages" / "zh.toml"
HEADER = """\
# Each message in English, and in Chinese. `python -m scripts.messages` keeps the left side in step.
# {n} is a number, {name} a user's text, and {} any value, even another message. On the right, each
# {} takes the next of them; for another order, number them all from {0}.
# true marks text that no user reads, or that another program does.
"""
# What is said only to programmers, or is no sentence.
_NOT_SHOWN = re.compile(r"re\.\w+|getLogger|.*\.execute\w*|.*_where")
_SQL = re.compile(r"\b(SELECT|CREATE|INSERT|UPDATE|DELETE|ALTER|PRAGMA|ORDER BY|AND|DROP|BEGIN)\b")
_PATTERN = re.compile(r"\\[a-zA-Z.]|\(\?|\[a-z|\w\|\w|\n.*\n.*\n|[\u3040-\u9fff]{2}")
_TWO_WORDS = re.compile(r"[A-Za-z]{2}[,:;.]? +[(\"'`-]*[A-Za-z{]|[}\d][,:;.)]? [(a-z][a-z]")
_NUMBER = re.compile(r"^\{len\([\w.]+\)\}$|:[,.\d]*[,f%]\}$")
_OWN_TEXT = re.compile(
    r"(?<!solr\.)(?<!engine\.)(?<![a-z])"
    r"(names?|paths?|title|files?|folder|target|url|typed|text|example|listed|word)\b[^ ]*\}$"
)
_SHOWN_WHOLE = ("update", "track", "print_table")  # even a single word that is given to these


def _template(node: ast.AST) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(_template(part) or _placeholder(part) for part in node.values)
    return None


def _placeholder(value: ast.expr) -> str:
    source = ast.unparse(value)
    return "{n}" if _NUMBER.search(source) else "{name}" if _OWN_TEXT.search(source) else "{}"


def _messages_in(node: ast.AST, every_word: bool = False) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and _template(node.value)):
        return
    children = list(ast.iter_child_nodes(node))
    if (text := _template(node)) is not None:
        text = " ".join(text.split(" ")).strip(" \n")
        is_prose = _TWO_WORDS.search(text) or (every_word and re.fullmatch(r"[\w ]{2,}>?", text))
        if is_prose and not _SQL.search(text) and not _PATTERN.search(text):
            yield text.removesuffix(">") if every_word else text, node
        children = [each.value for each in children if isinstance(each, ast.FormattedValue)]
    elif isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        if _NOT_SHOWN.fullmatch(name):
            return
        if name == "counted" and (noun := _template(node.args[1])):
            yield from ((f"{{n}} {noun}{ending}", node) for ending in ("", "s"))
            return
        if name.rpartition(".")[2] in _SHOWN_WHOLE and node.args:
            yield from _messages_in(node.args[0], every_word=True)
    for child in children:
        yield from _messages_in(child, every_word and isinstance(node, ast.List | ast.Tuple))


def _command_help(module: ast.Module) -> Iterator[str]:
    """The docstrings of the functions that take options."""
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            takes = " ".join(ast.unparse(each) for each in (node.args, *node.decorator_list))
            if re.search(r"Option|Argument|Solr|Json|callback", takes):
                yield from (
                    " ".join(p.split()) for p in (ast.get_docstring(node) or "").split("\n\n") if p
                )


def messages(words: Collection[str] = ()) -> dict[str, str]:
    """Each English template with its first module; and those of `words` that are in the source."""
    found: dict[str, str] = {}
    for path in sorted({*PACKAGE.rglob("*.py")} - {*CATALOGUE.parent.iterdir()}):
        module, name = ast.parse(path.read_bytes()), path.relative_to(PACKAGE).as_posix()
        helps = _command_help(module) if name.startswith("cli/") else ()
        for text in (*helps, *(text for text, _ in _messages_in(module))):
            found.setdefault(text, name)
        for node in ast.walk(module):
            if isinstance(node, ast.Constant) and node.value in words:
                found.setdefault(node.value, name)
    return found


def main() -> None:
    known, lines, last = tomllib.loads(CATALOGUE.read_text("utf-8")), [HEADER], None
    # A value that has only been renamed keeps its translation.
    by_shape = {SLOT.sub("{}", english): chinese for english, chinese in known.items() if chinese}
    for english, module in messages(known).items():
        if module != last:
            lines.append(f"\n# {(last := module)}\n")
        if not (chinese := known.get(english) or by_shape.get(SLOT.sub("{}", english), "")):
            print(f"{module}: {english}")
        lines.append(
            " = ".join(json.dumps(x, ensure_ascii=False) for x in (english, chinese)) + "\n"
        )
    CATALOGUE.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
