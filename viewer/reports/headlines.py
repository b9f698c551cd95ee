"""The few sentences that open a report: warnings, verdicts and the clearest differences."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evolution.coevolution_progress import FEWEST
from scenarios.analysis.findings import Condition, Findings, mean_fitness
from scenarios.runs.verdicts import verdicts_in_words
from viewer.reports.blocks import Headline
from viewer.reports.differences import cross_play_headlines, factor_headlines, pair_headlines

WORTH_FINDING = 0.1  # a gain in the share of wins
RUNS_TO_START_WITH = 8  # a condition. They are likely to show a difference of two standard deviations


def headlines(findings: Findings) -> list[Headline]:
    found = list(_warnings(findings))
    if not findings.sweep.factors:  # a sweep has its verdicts in a table
        found += [_verdict(condition) for condition in findings.conditions if condition.is_duel]
    found += cross_play_headlines(findings)
    for role in findings.roles:
        found += [*factor_headlines(findings, role), *pair_headlines(findings, role)] or _scores(findings, role)
    return found


def _warnings(findings: Findings) -> Iterator[Headline]:
    if not findings.is_study:
        yield from (Headline("incomplete", findings.name, problem.text) for problem in findings.problems)
    elif findings.problems:
        total = len(findings.problems) + len(list(findings.runs()))
        text = f"{len(findings.problems)} of {total} runs failed or are unfinished. They are listed, and in no figure."
        yield Headline("incomplete", findings.name, text)
    if len(findings.conditions) > 1 and (lone := sum(len(each.runs) == 1 for each in findings.conditions)):
        text = (
            f"One run cannot show a difference, and {lone} of {len(findings.conditions)} conditions have no more. "
            f"About {RUNS_TO_START_WITH} runs a condition would show one at which runs hardly overlap."
        )
        yield Headline("too few runs", findings.name, text)


def _verdict(condition: Condition) -> Headline:
    verdict = condition.verdict
    if verdict is None:
        text = f"Progress can be judged from generation {FEWEST} on."
        return Headline("no verdict", condition.name, text + _meetings(condition))
    if condition.pooled:
        text = f"Late champions' win rate is {verdict.gain + 0.5:.0%} against other runs' from a quarter of the way."
    else:
        text = f"From a quarter of the way to the end, champions' win rate changed by {verdict.gain:+.0%}."
    if verdict.word == "cycling":
        rivals = "the generation before" if verdict.lag == 1 else f"{verdict.lag} generations before"
        text += f" It is {verdict.recent:.0%} against rivals of {rivals}, but {verdict.older:.0%} against all older."
    if verdict.word == "level" and verdict.gain.high > WORTH_FINDING:
        text += " That does not rule out progress: more runs could tell."
    if len(condition.runs) > 1 and not condition.pooled:
        text += f" This is run {condition.runs[0].number} alone: two runs are too few to pool."
    return Headline(verdict.word, condition.name, text + _meetings(condition))


def _meetings(condition: Condition) -> str:
    """How the final champions' games end, since an even win rate may mean only that they never meet."""
    role, scores = condition.roles[0], condition.duels(condition.roles[0])
    shares = (f"{name} {np.mean([one.outcomes[name] for one in scores]):.0%}" for name in scores[0].outcomes)
    return f" Between the final champions, for {role}: {', '.join(shares)}."


def _scores(findings: Findings, role: str) -> list[Headline]:
    conditions = findings.with_role(role)
    if findings.sweep.factors:
        return [replace(_score(max(conditions, key=lambda each: each.fitness(role).value), role), tag="highest")]
    return [_score(condition, role) for condition in conditions]


def _score(condition: Condition, role: str) -> Headline:
    text = f"Fitness {condition.fitness(role):,.1f} on fresh seeds {condition.runs[0].run.stand_ins}".rstrip() + "."
    if together := condition.together(role):
        text += f" Beside its teammates' champions, {mean_fitness(together):,.1f}."
    return Headline("score", f"{condition.name}, {role}", text + _learning(condition, role))


def _learning(condition: Condition, role: str) -> str:
    """Runs that are unfinished, or are of an earlier release, have no verdict."""
    found = [(each.run.result or {}).get("verdicts", {}).get(role) for each in condition.runs]
    if not all(found):
        return ""
    if len(found) == 1:
        return f" {verdicts_in_words({role: found[0]})}"
    return f" Learning was shown in {sum(each['better'] for each in found)} of {len(found)} runs."
