"""A run or a study as one page that needs no other file, with its charts and tables also written beside it."""

import base64
from dataclasses import dataclass
from pathlib import Path

from gridvision import GridvisionError
from gridvision.files import reason, write_text
from scenarios import Run
from scenarios.analysis.findings import Findings
from scenarios.analysis.measuring import Show, check_control, measure, open_folder
from scenarios.evaluation.jobs import check_workers
from scenarios.settings.arguments import checked
from scenarios.storage.studies import Study
from viewer.figures.style import figure_bytes, save_figure
from viewer.reports import tidy
from viewer.reports.blocks import Chart
from viewer.reports.headlines import headlines
from viewer.reports.sections import sections
from viewer.reports.templates import render

FORMAT = 2  # of the page and the CSV files
# Tables that an earlier report may have left, before its problems were put right or with another control.
OCCASIONAL = {"problems", "comparisons", "other-comparisons", "cross-play", "effects", "diversity", "descent"}


@dataclass(frozen=True)
class Report:
    page: Path
    folder: Path  # of charts and CSV files
    headlines: tuple[str, ...]


@checked
def report(
    what: Run | Study | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    progress: Show | None = None,
    control: str | None = None,
) -> Report:
    """Measure a run or a study, and write an HTML page: by default `report.html` in its own folder.

    With `control`, each condition is compared with that one only.
    `progress` is called now and then with the share done and a caption. The same input gives the same bytes.
    """
    source = open_folder(what)
    check_workers(workers)
    check_control(source, control)
    page = source.path / "report.html" if out is None else Path(out)
    _prepare(page)
    return write_report(measure(source, workers, progress, control), page)


def write_report(findings: Findings, page: Path) -> Report:
    """The page comes last, so that if it is new, so is everything beside it."""
    folder, contents, tables = _folder_of(page), sections(findings), tidy.tables(findings)
    pictures = {}
    for chart in (block for blocks in contents.values() for block in blocks if isinstance(block, Chart)):
        drawing = figure_bytes(chart.figure, "svg")
        write_text(folder / f"{chart.name}.svg", drawing.decode("utf-8"))
        save_figure(chart.figure, folder / f"{chart.name}.png")
        pictures[chart.name] = base64.b64encode(drawing).decode("ascii")
    for name, rows in tables.items():
        write_text(folder / f"{name}.csv", tidy.to_csv(rows))
    for name in OCCASIONAL - tables.keys():
        (folder / f"{name}.csv").unlink(missing_ok=True)
    news = headlines(findings)
    html = render(
        "report.html",
        findings=findings,
        facts=_facts(findings),
        headlines=news,
        sections=contents,
        pictures=pictures,
        format=FORMAT,
    )
    write_text(page, html)
    return Report(page, folder, tuple(map(str, news)))


def _prepare(page: Path) -> None:
    """Find out before the games, and not after, that the page cannot be written."""
    if page.suffix.lower() not in (".html", ".htm"):
        raise GridvisionError(f"{page}: a report is a web page. End the name with .html.")
    try:
        if page.is_dir():
            raise GridvisionError(f"{page}: is a folder. Name a file for --out.")
        _folder_of(page).mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise GridvisionError(
            f"{_folder_of(page)}: cannot be written: {reason(error)}. Choose another --out."
        ) from None


def _folder_of(page: Path) -> Path:
    return page.with_name(f"{page.stem}-files")


def _facts(findings: Findings) -> dict[str, str]:
    ends = [run.log[-1] for _, run in findings.runs()]
    episodes = {"Episodes in training": f"{sum(end['episodes'] for end in ends):,}"}
    if findings.is_study:
        runs = f"{len(ends)} of {len(ends) + len(findings.problems)}"
        return {"Conditions": str(len(findings.conditions)), "Runs finished": runs} | episodes
    if not ends:
        return {}
    scenario = findings.conditions[0].scenario
    return {
        "World": scenario.world.kind,
        "Seed": str(scenario.seed),
        "Generations": f"{ends[0]['generation']:,}",
    } | episodes
