"""The few sentences that open a report: warnings, verdicts and the clearest differences."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evolution.coevolution_progress import FEWEST
from evolution.intervals import number_format
from scenarios.analysis.findings import Condition, Findings, mean_fitness
from scenarios.runs.verdicts import RISK
from viewer.reports.blocks import Headline, fitness_format
from viewer.reports.differences import cross_play_headlines, factor_headlines, pair_headlines
from viewer.reports.ecology import ecology_headlines

WORTH_FINDING = 0.1  # a gain in the share of wins
MOST_CONDITIONS = 4  # that one headline names
RUNS_TO_START_WITH = 8  # a condition. They are likely to show a difference of two standard deviations


def headlines(findings: Findings) -> list[Headline]:
    found = [*_warnings(findings), *ecology_headlines(findings)]
    if not findings.sweep.factors:  # a sweep has its verdicts in a table
        found += [_verdict(condition) for condition in findings.conditions if condition.is_duel]
    found += cross_play_headlines(findings)
    for role in findings.roles:
        found.append(_learning(findings, role))
        found += [*factor_headlines(findings, role), *pair_headlines(findings, role)] or _scores(findings, role)
    return found


def _warnings(findings: Findings) -> Iterator[Headline]:
    if not findings.is_study:
        yield from (Headline("incomplete", findings.name, problem.text) for problem in findings.problems)
    elif findings.problems:
        total = len(findings.problems) + len(list(findings.runs()))
        text = (
            f"{len(findings.problems)} of {total} runs failed or are unfinished, so they are left out of the results."
        )
        yield Headline("incomplete", findings.name, text)
    if len(findings.conditions) > 1 and (lone := sum(len(each.runs) == 1 for each in findings.conditions)):
        text = (
            f"{lone} of {len(findings.conditions)} conditions have only one run, which cannot show a difference. "
            f"About {RUNS_TO_START_WITH} runs per condition would show a large one."
        )
        yield Headline("too few runs", findings.name, text)


def _verdict(condition: Condition) -> Headline:
    verdict = condition.verdict
    if verdict is None:
        text = f"A run needs {FEWEST} generations before its progress can be judged."
        return Headline("no verdict", condition.name, text + _meetings(condition))
    if condition.pooled:
        text = (
            f"Late champions win {verdict.gain + 0.5:.0%} against other runs' champions from a quarter of the way in."
        )
    else:
        text = f"After the first quarter of the run, the champions' win rate changed by {verdict.gain:+z.0%}."
    if verdict.word == "cycling":
        rivals = "the previous generation" if verdict.lag == 1 else f"{verdict.lag} generations earlier"
        text += (
            f" They win {verdict.recent:.0%} against rivals from {rivals}, but {verdict.older:.0%} against older ones."
        )
    if verdict.word == "level":
        text += " That shows no clear progress."
        text += " It does not rule progress out, and more runs could tell." * bool(verdict.gain.high > WORTH_FINDING)
    if len(condition.runs) > 1 and not condition.pooled:
        text += f" This is for run {condition.runs[0].number} only, because two runs are too few to combine."
    return Headline(verdict.word, condition.name, text + _meetings(condition))


def _meetings(condition: Condition) -> str:
    """How the final champions' games end, since an even win rate may mean only that they never meet."""
    role, scores = condition.roles[0], condition.duels(condition.roles[0])
    shares = (f"{name} {np.mean([one.outcomes[name] for one in scores]):.0%}" for name in scores[0].outcomes)
    return f" When the final champions play each other, the results for {role} are: {', '.join(shares)}."


def _scores(findings: Findings, role: str) -> list[Headline]:
    conditions = findings.with_role(role)
    if findings.sweep.factors:
        return [replace(_score(max(conditions, key=lambda each: each.fitness(role).value), role), tag="highest")]
    return [_score(condition, role) for condition in conditions]


def _score(condition: Condition, role: str) -> Headline:
    fitness = condition.fitness(role)
    text = (
        f"Fitness {fitness:{fitness_format(fitness)}} on fresh seeds {condition.runs[0].run.stand_ins}".rstrip() + "."
    )
    if together := condition.together(role):
        fitness = mean_fitness(together)
        text += f" Together with its teammates' champions, it scores {fitness:{fitness_format(fitness)}}."
    return Headline("score", f"{condition.name}, {role}", text)


def _learning(findings: Findings, role: str) -> Headline:
    """Whether the final champions are better than those of generation 0."""
    by_condition = {each.name: [run.learning[role] for run in each.runs] for each in findings.with_role(role)}
    verdicts = [verdict for runs in by_condition.values() for verdict in runs]
    better = sum(verdict["better"] for verdict in verdicts)
    tag = "learnt" if better == len(verdicts) else "some runs learnt" if better else "no clear learning"
    if len(verdicts) == 1:
        (low, high), gain = verdicts[0]["interval"], verdicts[0]["gain"]
        text = f"The final champion is {'' if better else 'not '}clearly better than the champion of generation 0."
        spec = "+" + number_format(low, high, decimals=2, commas=True)
        text += f" Fitness changed by {gain:{spec}} ({1 - RISK:.0%}: {low:{spec}} to {high:{spec}})."
        return Headline(tag, role, text)
    text = f"In {better} of {len(verdicts)} runs, the final champion is clearly better than that of generation 0."
    if 0 < better < len(verdicts) and 1 < len(by_condition) <= MOST_CONDITIONS:
        counts = (
            f"{sum(run['better'] for run in runs)} of {len(runs)} in {name}" for name, runs in by_condition.items()
        )
        text += f" By condition: {'; '.join(counts)}."
    return Headline(tag, role, text)
