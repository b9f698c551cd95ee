"""The manual says what the product does."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from gridvision_cli.entry import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    """The language and the text of each block of code."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(text):
    lines = text.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("gridvision ")]


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@each_page
def test_commands_use_real_flags(page):
    for name, *words in (words for language, text in blocks(page) if language == "sh" for words in commands(text)):
        flags = {flag for parameter in get_command(app).commands[name].params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags


def test_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_settings_page_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs" / "write_settings.py"))["page"]()
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == written


def test_pictures_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "docs" / "media").iterdir() if path.is_file()) < 5_000_000


def test_tutorial_runs_with_a_tenth_of_the_generations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(ROOT / "docs" / "tutorial.md"):
        if language == "toml":
            Path("crowd.toml").write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text.replace("generations=5", "generations=0"), {})
        for words in commands(re.sub(r"(--generations \d+)0", r"\1", text)):
            result = CliRunner().invoke(app, words, catch_exceptions=False)
            assert result.exit_code == 0, result.output
    made = [
        "arena.mp4",
        "first/avatar.json",
        "mine.toml",
        "course.png",
        "second.png",
        "animal/agent.py",
        "ships/log.csv",
    ]
    assert all(Path(name).stat().st_size for name in made)
