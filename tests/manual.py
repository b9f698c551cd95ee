"""The manual's pages, and the blocks of code in them.

A block is a file if the sentence before it ends with the file's name in backticks, and a colon. If that name is a
link, the block quotes the file that it leads to. A `console` block has `$ ` before each command and then what it
prints, with `...` for anything left out.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# The examples that societies.md runs. Each takes a compilation, so no other test does.
SOCIETIES = {"signals.py", "signals.toml", "signals-study.toml", "meadow.py", "meadow.toml", "meadow-predators.toml"}
BLOCK = re.compile(
    r"(?:`(?P<name>[\w-]+\.\w+)`(?:\]\((?P<link>\S+)\))?:\n\n)?^ *```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
    re.DOTALL | re.MULTILINE,
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    name: str | None
    link: str | None

    def commands(self):
        """Each command of a shell's block, and what it is said to print."""
        if self.language == "console":
            return [tuple(part.split("\n", 1)) for part in re.split(r"^\$ ", self.text, flags=re.MULTILINE) if part]
        lines = self.text.replace("\\\n", " ").splitlines() if self.language == "sh" else ()
        return [(line, "") for line in lines if line.partition("#")[0].strip()]


def blocks(page):
    return [Block(**found.groupdict()) for found in BLOCK.finditer(page.read_text(encoding="utf-8"))]


def prose(page):
    """A page without its blocks."""
    return BLOCK.sub(lambda found: found[0].partition("```")[0], page.read_text(encoding="utf-8"))
