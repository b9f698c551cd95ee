"""Findings as tidy tables, with one observation a row, and as CSV that a spreadsheet will not run."""

import csv
import io
from collections.abc import Iterator, Sequence

import numpy as np

from evolution.intervals import Estimate, estimate
from scenarios.analysis.findings import Condition, Findings, RunFindings
from scenarios.settings.documents import Table
from viewer.escaping import as_cell


def tables(findings: Findings) -> dict[str, list[Table]]:
    """Return the rows of each table that has any, by its name."""
    found: dict[str, list[Table]] = {}
    for name, row in _rows(findings):
        found.setdefault(name, []).append(row)
    return found


def to_csv(rows: Sequence[Table]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value + 0.0:.8g}"
    return as_cell(value) if isinstance(value, str) else value


def _with_ends(name: str, figure: Estimate) -> Table:
    return {name: figure.value, "low": figure.low, "high": figure.high}


def _rows(findings: Findings) -> Iterator[tuple[str, Table]]:
    for condition, run in findings.runs():
        key = {"condition": condition.name, "run": run.number}
        yield from ((name, key | row) for name, row in _rows_of_run(run))
    for condition in findings.conditions:
        yield from ((name, {"condition": condition.name} | row) for name, row in _rows_of_condition(condition))
    for each in findings.comparisons:
        key = {"role": each.role, "first": each.first, "second": each.second}
        difference = _with_ends("difference", each.difference)
        yield "comparisons", key | difference | {"cliffs_delta": each.effect, "p": each.p, "holm_p": each.corrected_p}
    for (first, second), share in findings.cross_play.items():
        yield (
            "cross-play",
            {"first": first, "second": second, "share": share.value, "low": share.low, "high": share.high},
        )
    for problem in findings.problems:
        key = {"condition": problem.condition, "run": problem.number}
        yield "problems", key | {"seed": problem.seed, "problem": problem.text}


def _rows_of_run(found: RunFindings) -> Iterator[tuple[str, Table]]:
    yield from (("fitness", row) for row in found.log)
    for role, score in found.scores.items():
        mean, facts = estimate(score.fitnesses), {name: values.mean() for name, values in score.headlines.items()}
        key = {"seed": found.run.scenario.seed, "role": role, "episodes": len(score.seeds)}
        yield "scores", key | {"fitness": mean.value, "low": mean.low, "high": mean.high} | facts
        for generation, fitnesses in zip(found.sample, found.over_time[role], strict=True):
            yield "over-time", {"role": role, "generation": generation, "fitness": fitnesses.mean()}
        for marks in found.examinations[role].marks.values():
            for player in ("agent", "blind", "scripted"):
                mark = getattr(marks, player).mean()
                yield "skills", {"role": role, "skill": marks.skill, "player": player, "mark": mark}
        for rule in found.examinations[role].knock_outs:
            change = {"change": rule.change.value, "low": rule.change.low, "high": rule.change.high}
            yield "knock-outs", {"role": role, "without": rule.part, "fitness": rule.without.mean()} | change
    for generation, rating in zip(found.sample, found.ratings.champions if found.ratings else (), strict=False):
        yield "ratings", {"generation": generation, "rating": rating.value, "low": rating.low, "high": rating.high}
    if found.tournament:
        for (row, column), share in np.ndenumerate(found.tournament.wins):
            pair = {"first_generation": found.sample[row], "second_generation": found.sample[column]}
            yield "tournament", pair | {"first_share": share}


def _rows_of_condition(condition: Condition) -> Iterator[tuple[str, Table]]:
    if verdict := condition.verdict:
        for name, figure in (("gain", verdict.gain), ("against recent rivals", verdict.recent)):
            yield "progress", {"verdict": verdict.word, "figure": name} | _with_ends("value", figure)
    if between := condition.between:
        for name, figure in (("final against quarter", between.progress), ("first role's share", between.balance)):
            yield "progress", {"verdict": verdict.word if verdict else "", "figure": name} | _with_ends("value", figure)
    if condition.strangers is not None:
        for (run, role, sample), share in np.ndenumerate(condition.strangers):
            found = condition.runs[run]
            key = {"run": found.number, "role": condition.roles[role], "generation": found.sample[sample]}
            yield "other-runs", key | {"share": share}
