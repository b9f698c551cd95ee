"""What the manual links to, quotes and names is there. test_docs_run.py runs its commands."""

import ast
import re
import runpy

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from gridvision import __version__
from gridvision_cli.entry import app
from tests.manual import PAGES, ROOT, blocks, each_page, prose

PINNED = (ROOT / "tests" / "public_names.txt").read_text(encoding="utf-8")
PUBLIC = set(re.findall(r"^\w+\.[\w.]+", PINNED, re.MULTILINE))
PACKAGES = {"gridvision", "evolution", "controllers", "scenarios", "viewer", "gridvision_cli"}
COMMANDS = get_command(app).commands


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def spans(page):
    """The code within sentences and tables."""
    return re.findall(r"`([^`]+)`", prose(page))


def private_names(source):
    """What some Python imports from our packages, or reaches through them, that is not public."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", ast.unparse(node)):
            names.add(ast.unparse(node))
    return {name for name in names if name.partition(".")[0] in PACKAGES and not is_public(name)}


def is_public(name):
    """A public name, the package that holds one, or an attribute of one."""
    return any(f"{name}.".startswith(f"{each}.") or each.startswith(f"{name}.") for each in PUBLIC)


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each_page
def test_files_are_quoted_as_they_are(page):
    for block in blocks(page):
        assert not block.link or block.text == (page.parent / block.link).read_text(encoding="utf-8"), block.link


@each_page
def test_commands_that_are_only_mentioned_exist(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    lines = [*spans(page), *(line for block in blocks(page) for line, _ in block.commands())]
    for program, first, *words in (line.split() for line in lines if len(line.split()) > 1):
        if program == "gridvision":
            command = get_command(app) if first.startswith("--") else COMMANDS[first]
            flags = {"--help", *(flag for parameter in command.params for flag in parameter.opts)}
            assert {word for word in (first, *words) if word.startswith("--")} <= flags
        elif program == "make":
            assert first in targets
        elif program in ("python", "pytest"):
            ours = [word for word in (first, *words) if word.endswith(".py") and (ROOT / word.split("/")[0]).is_dir()]
            assert [path for path in ours if not (ROOT / path).is_file()] == []


@each_page
def test_a_page_uses_only_public_names(page):
    assert {name for block in blocks(page) if block.language == "python" for name in private_names(block.text)} == set()
    if page.name != "architecture.md":  # which is about the inside
        named = (re.match(r"(?:gridvision|scenarios|viewer)\.[\w.]+", span) for span in spans(page))
        assert [found[0] for found in named if found and not is_public(found[0])] == []


@pytest.mark.parametrize("example", sorted((ROOT / "examples").rglob("*.py")), ids=lambda example: example.name)
def test_an_example_uses_only_public_names(example):
    assert private_names(example.read_text(encoding="utf-8")) == set()


def test_private_names_are_noticed():
    source = "import scenarios.envs, viewer.theme\nfrom gridvision import Kind, maps\nscenarios.config, scenarios.score"
    assert private_names(source) == {"viewer.theme", "gridvision.maps", "scenarios.config"}


def test_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


@pytest.mark.parametrize(
    ("script", "page"),
    [("write_settings.py", "settings.md"), ("write_reference.py", "python.md"), ("write_commands.py", "commands.md")],
)
def test_a_generated_page_is_up_to_date(script, page):
    written = runpy.run_path(str(ROOT / "docs" / script))["page"]()
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == written


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_explains_every_option_and_gives_an_example(name):
    printed = CliRunner().invoke(app, [name, "--help"]).stdout
    assert f"\n    gridvision {name}" in printed.partition("Example")[2]
    assert all(parameter.help for parameter in COMMANDS[name].params)


def test_no_summary_is_cut_short_in_the_list_of_commands():
    assert "..." not in CliRunner().invoke(app, ["--help"]).stdout.partition("Commands:")[2]


def test_the_pages_that_have_keywords_for_the_sites_search_exist():
    named = re.findall(
        r'^    "(docs/[\w-]+)": "', (ROOT / "docs" / "conf.py").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert named and [name for name in named if not (ROOT / f"{name}.md").is_file()] == []


def test_pictures_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "docs" / "media").iterdir() if path.is_file()) < 5_000_000


def test_the_citation_has_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
