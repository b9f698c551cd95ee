"""The body of a report: its sections in order, each made of charts and tables."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
import tomli_w

from scenarios.analysis.crossplay import same_world
from scenarios.analysis.findings import Condition, Findings, mean_fitness, other_share
from scenarios.play.scoring import Score
from scenarios.studies.sweeps import as_written
from viewer.reports import charts, sweep_charts
from viewer.reports.blocks import Block, Chart, Grid, Listing, Paragraph, as_figures
from viewer.reports.chart_layout import MOST_CURVES
from viewer.reports.differences import effect_tables, pair_tables
from viewer.reports.methods import methods


def sections(findings: Findings) -> dict[str, list[Block]]:
    """Return the blocks of each section that has any, by its title."""
    makers = {"Problems": _problems}
    if findings.conditions:
        makers |= {"Factors": _factors, "Champions": _champions, "Learning": _learning, "Arms race": _arms_race}
        makers |= {"Lineage": _lineage, "Skills": _skills, "Settings": _settings, "Methods": _methods}
    if findings.sweep.factors and len(findings.conditions) > MOST_CURVES:
        makers = {title: make for title, make in makers.items() if make not in (_learning, _lineage, _skills)}
    return {title: blocks for title, make in makers.items() if (blocks := list(make(findings)))}


def _problems(findings: Findings) -> Iterator[Block]:
    if findings.is_study and findings.problems:
        rows = [(each.condition, each.number, each.seed, each.text) for each in findings.problems]
        caption = "If runs fail for a reason tied to their condition, those that remain may flatter it."
        yield Grid("Runs that are in no figure", caption, ("Condition", "Run", "Seed", "What happened"), rows, labels=4)


def _factors(findings: Findings) -> Iterator[Block]:
    if not findings.sweep.factors:
        return
    caption = "A dot is one run's champion. The square is the mean over the other factors' levels, in its 95% interval."
    figure = sweep_charts.responses(findings)
    yield Chart("response", "The response to each factor", caption + _warning(findings), figure)
    for number, (across, up) in enumerate(combinations(findings.sweep.factors, 2), 1):
        caption = "The champions' mean fitness." + " Other factors are averaged." * (len(findings.sweep.factors) > 2)
        yield Chart(f"map-{number}", f"{across} by {up}", caption, sweep_charts.response_map(findings, across, up))
    yield from effect_tables(findings)


def _champions(findings: Findings) -> Iterator[Block]:
    if findings.is_study and not findings.sweep.factors:
        caption = "A dot is one run's champion. The square is their mean, with its 95% interval."
        yield Chart("scores", "Scores on fresh seeds", caption + _warning(findings), charts.scores(findings))
    caption = "On seeds never met in training, at full difficulty, with a scripted player in any other evolving role."
    yield _score_table(findings, "Final champions", caption, lambda one, role: [run.scores[role] for run in one.runs])
    if any(run.together for _, run in findings.runs()):
        caption = "The same seeds, with each team's champions side by side."
        yield _score_table(findings, "Teams together", caption, Condition.together)
    yield from pair_tables(findings)


def _naming(findings: Findings, condition: Condition) -> dict[str, str]:
    """The columns that name a condition: in a sweep, one for each factor."""
    if findings.sweep.factors:
        return {key: as_written(findings.sweep.cells[condition.name][key]) for key in findings.sweep.factors}
    return {"Condition" if findings.is_study else "Scenario": condition.name}


def _score_table(
    findings: Findings, title: str, caption: str, scores_of: Callable[[Condition, str], list[Score]]
) -> Grid:
    facts = dict.fromkeys(name for _, run in findings.runs() for one in run.scores.values() for name in one.means())
    rows = []
    for role in findings.roles:
        for condition in findings.with_role(role):
            if not (scores := scores_of(condition, role)):
                continue
            means = {name: f"{np.mean([one.means()[name] for one in scores]):.2f}" for name in scores[0].means()}
            count = len(scores) if findings.is_study else len(scores[0].seeds)
            fitness = as_figures(mean_fitness(scores), ",.1f")
            names = _naming(findings, condition)
            rows.append((*names.values(), role, count, fitness, *(means.get(name, "") for name in facts)))
    unit = "Runs" if findings.is_study else "Episodes"
    header = (*names, "Role", unit, "Fitness", *(name.replace("_", " ").capitalize() for name in facts))
    return Grid(title, caption, header, rows, labels=len(names) + 1)


def _warning(findings: Findings) -> str:
    if all(_same_measure(findings.with_role(role), role) for role in findings.roles):
        return ""
    return " These conditions differ in their world or fitness, so a higher score need not be a better agent."


def _same_measure(conditions: Sequence[Condition], role: str) -> bool:
    first, *others = (condition.scenario for condition in conditions)
    same_game = all(same_world(first.match, other.match) for other in others)
    return same_game and all(first.roles[role].fitness == other.roles[role].fitness for other in others)


def _learning(findings: Findings) -> Iterator[Block]:
    coevolving = any(condition.coevolves for condition in findings.conditions)
    warning = " Each role is scored in games with others that change too, so this cannot show progress." * coevolving
    if findings.is_study:
        caption, figure = "The mean over runs, in its 95% interval.", charts.fitness_of_study(findings)
    else:
        caption = "The band runs from the mean to the best."
        figure = charts.fitness_of_run(findings.conditions[0].runs[0])
    yield Chart("fitness", "Fitness in training", caption + warning, figure)
    title = "Champions among scripted players" if coevolving else "Champions on fresh seeds"
    caption = "Sampled generations' champions all take the same test, at full difficulty. The band is a 95% interval."
    yield Chart("over-time", title, caption, charts.over_time(findings))
    if any(run.ratings for _, run in findings.runs()):
        caption = (
            "Sampled generations' champions play the four programmed players. The scripted one, or in a hunt the "
            "explorer, is rated 1,000, and 400 points more are ten wins to one. The band is a 95% interval."
        )
        yield Chart("ratings", "Champions on the ladder", caption, charts.ratings(findings))


def _arms_race(findings: Findings) -> Iterator[Block]:
    if not (racing := [condition for condition in findings.conditions if condition.is_duel]):
        return
    caption = "Each run's final champions against each other. Every win rate below counts a draw as half a win."
    yield _score_table(findings, "Champions face to face", caption, Condition.duels)
    if any(condition.between for condition in racing):
        yield _between_runs(findings, racing)
    if findings.cross_play:
        yield _cross_play(findings)
    if findings.sweep.factors and len(racing) > MOST_CURVES:
        return
    if any(condition.between for condition in racing):
        caption = "Each sampled champion meets other runs' final champions. Only this shows progress that is general."
        yield Chart("other-runs", "Against other runs", caption, charts.other_runs(findings))
    caption = (
        "Every sampled champion meets every sampled rival. Lasting progress is blue above the diagonal and orange "
        "below it. Cycles make diagonal bands, and a lucky or unlucky champion makes a stripe."
    )
    caption += " Runs are averaged." * findings.is_study
    yield Chart("ciao", "CIAO plot", caption, charts.ciao(findings, racing))
    caption = "Each champion's win rate against all the sampled rivals of its own run, earlier and later."
    yield Chart("master-tournament", "Master tournament", caption, charts.master_tournament(findings))


def _between_runs(findings: Findings, conditions: Sequence[Condition]) -> Grid:
    rows = []
    for condition in conditions:
        if between := condition.between:
            verdict = condition.verdict if condition.pooled else None
            late = as_figures(verdict.gain + 0.5) if verdict else ""
            shares = map(as_figures, (between.progress, between.balance, other_share(between.balance)))
            rows.append((*_naming(findings, condition).values(), verdict.word if verdict else "", late, *shares))
    sides = [f"Finals: {role}" for role in conditions[0].roles]
    names = _naming(findings, conditions[0])
    header = (*names, "Verdict", "Late against quarter", "Final against quarter", *sides)
    caption = (
        "Win rates between champions of different runs, with 95% intervals over runs. The first two are against "
        "champions from a quarter of the way, both sides averaged. Final champions were picked by a play-off, which "
        "is itself worth something, so the verdict rests on the last generations' champions, which were not."
    )
    return Grid("Progress between runs", caption, header, rows, labels=len(names) + 1)


def _cross_play(findings: Findings) -> Grid:
    shares = findings.cross_play | {pair[::-1]: other_share(share) for pair, share in findings.cross_play.items()}
    names = [each.name for each in findings.conditions if any(each.name in pair for pair in shares)]
    rivals = names if findings.control is None else [findings.control]
    rows = [
        (row, *(as_figures(shares[row, other]) if (row, other) in shares else "" for other in rivals)) for row in names
    ]
    caption = (
        "The win rate of the row's final champions against the column's, both sides averaged, where they share "
        "a world. The 95% intervals are over runs, and not corrected for the number of pairs."
    )
    return Grid("Cross-play", caption, ("", *rivals), rows)


def _lineage(findings: Findings) -> Iterator[Block]:
    if not (ancestries := [each for _, run in findings.runs() for each in run.ancestries.values()]):
        return
    caption = "How far apart two of a generation's individuals are in a gene, as a share of the genes' starting range."
    caption += " The mean over runs, in its 95% interval." * findings.is_study
    yield Chart("diversity", "Diversity", caption, charts.diversity(findings))
    if any(len(each.descent) > 1 for each in ancestries):
        caption = "The final champion's ancestors, going back by whichever parent shares more genes with its child."
        caption += " A line is one run's." * findings.is_study
        yield Chart("descent", "Line of descent", caption, charts.descent(findings))


def _skills(findings: Findings) -> Iterator[Block]:
    examined = [(one, run, role, each) for one, run in findings.runs() for role, each in run.examinations.items()]
    if marks := next((each.marks for *_, each in examined if each.marks), None):
        meanings = "; ".join(f"{each.skill}: {each.about}" for each in marks.values())
        caption = f"Bars are the final champions, with 95% intervals. {meanings.capitalize()}."
        yield Chart("skills", "Standard trials", caption, charts.skills(findings))
    rows = [
        (condition.name, run.number, role, rule.part, f"{rule.without.mean():,.1f}", as_figures(rule.change, "+,.1f"))
        for condition, run, role, each in examined
        for rule in each.knock_outs
    ]
    if rows:
        start = 0 if findings.is_study else 2
        header = ("Condition", "Run", "Role", "Switched off", "Fitness", "Change")[start:]
        caption = "The final champion plays the same seeds with each rule switched off in turn."
        yield Grid("Which rules matter", caption, header, [row[start:] for row in rows], 4 - start, findings.is_study)


def _settings(findings: Findings) -> Iterator[Block]:
    for condition in findings.conditions:
        yield Listing(condition.name, tomli_w.dumps(condition.scenario.table()))


def _methods(findings: Findings) -> Iterator[Block]:
    yield Paragraph("Made from the settings and the versions, to adapt for a paper.", methods(findings))
