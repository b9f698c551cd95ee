"""A run or a study as one page that needs no other file, with its charts and tables also written beside it."""

import base64
import hashlib
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gridvision import GridvisionError
from scenarios import Run
from scenarios.analysis.findings import Findings
from scenarios.analysis.measuring import Show, check_control, measure, open_folder
from scenarios.config.arguments import checked
from scenarios.play.jobs import check_workers
from scenarios.storage.outputs import OutputFolder, noting_inputs
from scenarios.storage.studies import Study
from viewer.reports import csv_tables
from viewer.reports.blocks import Chart
from viewer.reports.drawings import draw
from viewer.reports.headlines import headlines
from viewer.reports.sections import sections
from viewer.reports.templates import render

FORMAT = 2  # of the page and the CSV files
RECORD = ".report-checksums.json"


@dataclass(frozen=True)
class Report:
    page: Path
    folder: Path  # of charts and CSV files
    headlines: tuple[str, ...]


@checked
@noting_inputs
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
    if page.suffix.lower() not in (".html", ".htm"):
        raise GridvisionError(f"{page}: a report is a web page. End the name with .html.")
    if os.path.isdir(page):  # noqa: PTH112 (which takes a name of any length)
        raise GridvisionError(f"{page}: is a folder. Name a file for --out.")
    folder = page.with_name(f"{page.stem}-files")
    output = OutputFolder(folder, partial(_is_unrecorded_part, page), RECORD, named=None if out is None else page)
    output.check([page])  # before the games, and not after
    findings = measure(source, workers, progress, control)
    output.write(_files(findings, page, folder))
    return Report(page, folder, tuple(map(str, headlines(findings))))


def _files(findings: Findings, page: Path, folder: Path) -> dict[Path, str | bytes]:
    contents = sections(findings)
    charts = [block for blocks in contents.values() for block in blocks if isinstance(block, Chart)]
    drawings = {chart.name: draw(chart.figure, chart.name, chart.title, with_png=True) for chart in charts}
    files: dict[Path, str | bytes] = {
        folder / f"{name}.{kind}": data for name, drawing in drawings.items() for kind, data in drawing.files.items()
    }
    files |= {folder / f"{name}.csv": csv_tables.to_csv(rows) for name, rows in csv_tables.tables(findings).items()}
    html = render(
        "report.html",
        kind="study" if findings.is_study else "run",
        name=findings.name,
        description=findings.description,
        facts=_facts(findings),
        headlines=headlines(findings),
        sections=contents,
        drawings=drawings,
        digests={name: _digest(drawing.files["svg"]) for name, drawing in drawings.items()},
        format=FORMAT,
    )
    return files | {page: html}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _is_unrecorded_part(page: Path, path: Path) -> bool:
    """Where the checksums are missing, the page tells: it was written last, and has each SVG file or its digest."""
    html, drawing = page.read_bytes() if page.is_file() else b"", path.with_suffix(".svg")
    if b'<meta name="gridvision-report-format"' not in html:
        return False
    svg = drawing.read_bytes() if drawing.is_file() else b""
    is_drawn = bool(svg) and (_digest(svg).encode() in html or b'base64,%b"' % base64.b64encode(svg) in html)
    if path in (page, drawing):
        return path == page or is_drawn
    is_named = is_drawn if path.suffix == ".png" else path.suffix == ".csv" and path.stem in csv_tables.NAMES
    return is_named and path.stat().st_mtime <= page.stat().st_mtime


def _facts(findings: Findings) -> dict[str, str]:
    ends = [run.log[-1] for _, run in findings.runs()]
    episodes = {"Episodes in training": f"{sum(end['episodes'] for end in ends):,}"}
    if findings.is_study:
        runs = f"{len(ends)} of {len(ends) + len(findings.problems)}"
        return {"Conditions": str(len(findings.conditions)), "Runs finished": runs} | episodes
    if not ends:
        return {}
    scenario = findings.conditions[0].scenario
    generations = f"{ends[0]['generation']:,}"
    if scenario.is_ecology:
        episodes = {"Ticks": f"{ends[0]['episodes'] * scenario.world.ticks:,}"}
    return {"World": scenario.world.kind, "Seed": str(scenario.seed), "Generations": generations} | episodes
