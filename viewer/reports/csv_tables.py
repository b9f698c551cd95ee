"""Findings as tidy tables, with one observation a row, and as CSV that a spreadsheet will not run."""

import csv
import io
from collections.abc import Iterator, Sequence

import numpy as np

from evolution.intervals import Estimate, estimate
from scenarios.analysis.comparisons import CROSS_PLAY, FITNESS, Comparison
from scenarios.analysis.findings import Condition, Findings, RunFindings
from scenarios.config.documents import Table
from scenarios.play.scoring import Score
from scenarios.storage.columns import with_facts
from viewer.escaping import as_cell

NAMES = (
    "comparisons", "cross-play", "descent", "diversity", "effects", "family-tree", "fitness", "knock-outs",
    "measures", "other-comparisons", "other-runs", "over-time", "problems", "progress", "ratings", "response",
    "scores", "skills", "teams", "tournament",
)  # fmt: skip


def tables(findings: Findings) -> dict[str, list[Table]]:
    """Return the rows of each table that has any, by its name."""
    found: dict[str, list[Table]] = {}
    for name, row in _rows(findings):
        if "condition" in row:
            condition = row.pop("condition")
            row = with_facts({"condition": condition, **findings.factors.get(condition, {})}, row)
        found.setdefault(name, []).append(row)
    return found


def to_csv(rows: Sequence[Table]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writerow({name: as_cell(name) for name in writer.fieldnames})
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value + 0.0:.8g}"
    if isinstance(value, bool):
        return str(value).lower()
    return as_cell(value) if isinstance(value, str) else value


def _with_ends(name: str, figure: Estimate) -> Table:
    return {name: figure.value, "low": figure.low, "high": figure.high}


def _rows(findings: Findings) -> Iterator[tuple[str, Table]]:
    for condition, run in findings.runs():
        key = {"condition": condition.name, "run": run.number}
        yield from ((name, with_facts(key, row)) for name, row in _rows_of_run(run))
    for condition in findings.conditions:
        yield from ((name, {"condition": condition.name} | row) for name, row in _rows_of_condition(condition))
    yield from _rows_of_measures(findings)
    corrected = {(each.first, each.second): each for each in findings.comparisons if each.measure == CROSS_PLAY}
    for (first, second), share in findings.cross_play.items():
        test = _test(corrected[first, second]) if (first, second) in corrected else {}
        yield "cross-play", {"first": first, "second": second} | _with_ends("share", share) | test
    for problem in findings.problems:
        key = {"condition": problem.condition, "run": problem.number}
        yield "problems", key | {"seed": problem.seed, "problem": problem.text}


def _rows_of_measures(findings: Findings) -> Iterator[tuple[str, Table]]:
    runs = {condition.name: condition.runs for condition in findings.conditions}
    for (role, measure), samples in findings.measures.items():
        key = {"role": role, "measure": measure}
        for name, values in samples.items():
            for run, value in zip(runs[name], values, strict=True):
                yield "measures", {"condition": name, "run": run.number} | key | {"value": value}
        for factor in findings.sweep.factors:
            for level, mean in findings.sweep.response(samples, factor).items():
                yield "response", key | {"factor": factor, "level": level} | _with_ends("mean", mean)
    for each in findings.pairs:
        row = {"first": each.first, "second": each.second} | _with_ends("difference", each.difference)
        row |= {"cliffs_delta": each.effect} | _test(each)
        if each.measure == FITNESS:
            yield "comparisons", {"role": each.role} | row | _power(each)
        else:
            yield "other-comparisons", {"role": each.role, "measure": each.measure} | row
    for each in findings.effects:
        key = {name: getattr(each, name) for name in ("role", "measure", "factor", "first", "second", "across")}
        yield "effects", key | _with_ends("difference", each.difference) | _test(each)


def _test(each: Comparison) -> Table:
    return {"p": each.p, "holm_p": each.corrected_p}


def _power(each: Comparison) -> Table:
    size = each.difference.value
    return {"detectable": each.detectable, "runs_needed": each.runs_to_show(size) if size else None}


def _of_score(key: Table, score: Score) -> Table:
    own = key | {"episodes": len(score.seeds)} | _with_ends("fitness", estimate(score.fitnesses))
    return with_facts(own, score.means())


def _rows_of_run(found: RunFindings) -> Iterator[tuple[str, Table]]:
    yield from (("fitness", row) for row in found.log)
    for role, score in found.scores.items():
        key = {"seed": found.run.scenario.seed, "role": role}
        yield "scores", _of_score(key, score)
        if role in found.together:
            yield "teams", _of_score(key, found.together[role])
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
    for role, ancestry in found.ancestries.items():
        for generation, (spread, distinct) in enumerate(zip(ancestry.diversity, ancestry.distinct, strict=True)):
            yield "diversity", {"role": role, "generation": generation, "diversity": spread, "distinct": distinct}
        yield from (("descent", {"role": role} | each._asdict()) for each in ancestry.descent)
    for role, tree in found.family_trees.items():
        for own, parent, born in zip(tree.ids.tolist(), tree.parents.tolist(), tree.born.tolist(), strict=True):
            yield (
                "family-tree",
                {"role": role, "id": own, "parent": tree.ids[parent] if parent >= 0 else -1, "born": born},
            )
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
