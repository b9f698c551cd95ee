"""Write commands.md from the commands themselves: their help, their options and their examples."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from gridvision_cli.entry import app
from gridvision_cli.examples import EXAMPLES

INTRODUCTION = """\
# Commands

`gridvision --help` lists the commands, and `gridvision --version` prints the version. Add `--help` to a command to see
the text that is shown here. The examples can be run in order, in an empty folder.
`docs/write_commands.py` writes this page.
"""
# Within help, which is plain text: an option, a form such as RUN/ROLE[@GENERATION], or a setting with its value.
CODE = re.compile(r"--[a-z-]+|[A-Z]{3,}[./][\w.:/@\[\]]*[\w\]]|[\w.]+=\w+|tcp://[\d.:]+\d")


def page() -> str:
    commands = get_command(app).commands
    rows = (f"| [`{name}`](#gridvision-{name}) | {paragraphs(each)[0]} |" for name, each in commands.items())
    parts = [INTRODUCTION, "\n".join(["| Command | What it does |", "|---|---|", *rows]) + "\n"]
    for name, command in commands.items():
        parts += section(name, command)
    return "\n".join(parts)


def section(name: str, command: Any) -> Iterator[str]:
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    needed = [*arguments, *(each for each in options if each.required)]
    usage = ["gridvision", name, *map(as_typed, needed), *["[OPTIONS]"] * bool(options)]
    yield f"## `gridvision {name}`\n"
    yield "\n\n".join(paragraphs(command)) + "\n"
    yield "\n".join(["```sh", *(f"gridvision {example}" for example in EXAMPLES[name]), "```\n"])
    if command.params:
        rows = [(f"`{as_typed(each)}`".replace("|", r"\|"), meaning(each)) for each in (*arguments, *options)]
        yield f"Usage: `{' '.join(usage)}`\n"
        yield "\n".join(["| Argument or option | Meaning |", "|---|---|", *(f"| {a} | {b} |" for a, b in rows)]) + "\n"


def paragraphs(command: Any) -> list[str]:
    return [marked_up(" ".join(each.split())) for each in inspect.cleandoc(command.help).split("\n\n")]


def as_typed(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return parameter.metavar
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {parameter.metavar}"


def meaning(parameter: Any) -> str:
    text = marked_up(parameter.help)
    if parameter.required:
        return f"{text} Required."
    return text if parameter.default is None or parameter.default is False else f"{text} Default: {parameter.default}."


def marked_up(text: str) -> str:
    return CODE.sub(r"`\g<0>`", text)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(page(), encoding="utf-8", newline="\n")
