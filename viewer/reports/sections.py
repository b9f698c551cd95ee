"""The body of a report: its sections in order, each made of charts and tables."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
import tomli_w

from evolution.intervals import estimate
from scenarios.analysis.comparisons import POPULATION
from scenarios.analysis.crossplay import same_world
from scenarios.analysis.findings import Condition, Findings, mean_fitness, other_share
from scenarios.analysis.run_metrics import LATE
from scenarios.play.scoring import Score
from scenarios.studies.sweeps import as_written
from viewer.reports import charts, sweep_charts
from viewer.reports.blocks import Block, Chart, Grid, Listing, Paragraph, as_figures, fitness_format
from viewer.reports.chart_layout import MOST_CURVES
from viewer.reports.differences import effect_tables, pair_tables, population_tables
from viewer.reports.ecology import ecologies_of, ecology_section
from viewer.reports.methods import methods


def sections(findings: Findings) -> dict[str, list[Block]]:
    """Return the blocks of each section that has any, by its title."""
    makers = {"Problems": _problems}
    if findings.conditions:
        makers |= {
            "Factors": _factors,
            "Ecology": ecology_section,
            "Populations": _populations,
            "Champions": _champions,
        }
        makers |= {"Learning": _learning, "Arms race": _arms_race}
        makers |= {"Lineage": _lineage, "Skills": _skills, "Settings": _settings, "Methods": _methods}
    if findings.sweep.factors and len(findings.conditions) > MOST_CURVES:
        makers = {title: make for title, make in makers.items() if make not in (_learning, _lineage, _skills)}
    return {title: blocks for title, make in makers.items() if (blocks := list(make(findings)))}


def _problems(findings: Findings) -> Iterator[Block]:
    if findings.is_study and findings.problems:
        rows = [(each.condition, each.number, each.seed, each.text) for each in findings.problems]
        caption = "If a condition causes its runs to fail, the remaining runs may make it look better than it is."
        yield Grid("Runs that are left out", caption, ("Condition", "Run", "Seed", "What happened"), rows, labels=4)


def _factors(findings: Findings) -> Iterator[Block]:
    if not findings.sweep.factors:
        return
    caption = "Each dot is one run's champion. Each square is a mean over the other factors, with its 95% interval."
    figure = sweep_charts.responses(findings)
    yield Chart("response", "How each factor affects fitness", caption + _warning(findings), figure)
    for number, (across, up) in enumerate(combinations(findings.sweep.factors, 2), 1):
        caption = "The champions' mean fitness." + " Other factors are averaged." * (len(findings.sweep.factors) > 2)
        yield Chart(f"map-{number}", f"{across} by {up}", caption, sweep_charts.response_map(findings, across, up))
    yield from effect_tables(findings)


def _populations(findings: Findings) -> Iterator[Block]:
    rows = []
    for role in findings.roles:
        samples = findings.measures.get((role, POPULATION), {})
        for condition in (each for each in findings.conditions if each.name in samples):
            runs, names = samples[condition.name], _naming(findings, condition)
            spec = fitness_format(mean := estimate(runs))
            ends = format(runs.min(), spec), format(runs.max(), spec)
            rows.append((*names.values(), role, len(runs), as_figures(mean, spec), *ends))
    if rows:
        caption = (
            f"A population's fitness is its members' mean in training, over the last {LATE} generations. With separate "
            "genomes, it shows how they do among each other, which a champion among its own clones does not."
        )
        header = (*names, "Role", "Runs", "Fitness", "Lowest run", "Highest run")
        yield Grid("Final populations", caption + _warning(findings), header, rows, labels=len(names) + 1)
    yield from population_tables(findings)


def _champions(findings: Findings) -> Iterator[Block]:
    if findings.is_study and not findings.sweep.factors:
        caption = "Each dot is one run's champion. The square is their mean, with its 95% interval."
        yield Chart("scores", "Scores on fresh seeds", caption + _warning(findings), charts.scores(findings))
    caption = "Scored on fresh seeds at full difficulty."
    if any(condition.coevolves for condition in findings.conditions):
        caption += " A scripted player takes the place of any other evolving role."
    if any(each.has_separate_genomes(role) for each in findings.conditions for role in each.roles):
        caption += " Each champion plays in a group of its own clones, even if it evolved among separate genomes."
    yield _score_table(findings, "Final champions", caption, lambda one, role: [run.scores[role] for run in one.runs])
    if any(run.together for _, run in findings.runs()):
        caption = "Scored on the same seeds, with the champions of each team playing together."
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
            means = {name: f"{np.mean([one.means()[name] for one in scores]):z.2f}" for name in scores[0].means()}
            count = len(scores) if findings.is_study else len(scores[0].seeds)
            mean = mean_fitness(scores)
            fitness = as_figures(mean, fitness_format(mean))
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
    warning = " The other roles evolve at the same time, so this chart alone cannot show progress." * coevolving
    if findings.is_study:
        caption, figure = (
            "Each line is the mean over runs, and its band is a 95% interval.",
            charts.fitness_of_study(findings),
        )
    else:
        caption = "The mean and the best fitness in each generation."
        figure = charts.fitness_of_run(findings.conditions[0].runs[0])
    if len(ecologies_of(findings)) < len(findings.conditions):  # whose own section has this
        yield Chart("fitness", "Fitness in training", caption + warning, figure)
    title = "Champions with scripted players" if coevolving else "Champions on fresh seeds"
    caption = "Champions from across the run play the same episodes at full difficulty. The band is a 95% interval."
    yield Chart("over-time", title, caption, charts.over_time(findings))
    if any(run.ratings for _, run in findings.runs()):
        caption = (
            "Champions from across the run play the four programmed players, whose ratings are the dashed lines. The "
            "scripted player (in a hunt, the explorer) is rated 1,000, and a lead of 400 points means ten wins for "
            "each loss. The band is a 95% interval."
        )
        yield Chart("ratings", "Ratings against programmed players", caption, charts.ratings(findings))


def _arms_race(findings: Findings) -> Iterator[Block]:
    if not (racing := [condition for condition in findings.conditions if condition.is_duel]):
        return
    caption = "The final champions of each run play each other. In the win rates, a draw counts as half a win."
    yield _score_table(findings, "Champions against each other", caption, Condition.duels)
    if any(condition.between for condition in racing):
        yield _between_runs(findings, racing)
    if findings.cross_play:
        yield _cross_play(findings)
    if findings.sweep.factors and len(racing) > MOST_CURVES:
        return
    if any(condition.between for condition in racing):
        caption = "Champions play the final champions of other runs. A rise shows progress against unfamiliar rivals."
        yield Chart("other-runs", "Against other runs", caption, charts.other_runs(findings))
    caption = (
        "In this CIAO plot, champions from across the run play rivals from across the run. If progress lasts, it is "
        "blue above the diagonal and orange below it. Diagonal bands mean cycles, and a single stripe is one "
        "unusually strong or weak champion."
    )
    caption += " Runs are averaged." * findings.is_study
    yield Chart("ciao", "Every generation against every other", caption, charts.ciao(findings, racing))
    caption = "Each champion's win rate against rivals from the whole of its own run, both earlier and later."
    yield Chart("master-tournament", "Master tournament", caption, charts.master_tournament(findings))


def _between_runs(findings: Findings, conditions: Sequence[Condition]) -> Grid:
    rows = []
    for condition in conditions:
        if between := condition.between:
            verdict = condition.verdict if condition.pooled else None
            late = as_figures(verdict.gain + 0.5) if verdict else ""
            shares = map(as_figures, (between.progress, between.balance, other_share(between.balance)))
            rows.append((*_naming(findings, condition).values(), verdict.word if verdict else "", late, *shares))
    sides = [f"Final against final: {role}" for role in conditions[0].roles]
    names = _naming(findings, conditions[0])
    header = (*names, "Verdict", "Late against early", "Final against early", *sides)
    caption = (
        "Win rates between champions of different runs. Early champions are from a quarter of the way in, and late "
        "ones are from the last three generations. Those two columns average both roles. The verdict uses the late "
        "champions, because the final ones were picked by a play-off, which gives them an edge even without progress."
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
        "The win rate of each row's final champions against each column's, averaged over both roles. Only conditions "
        "with the same world play each other. The intervals are not corrected for the number of pairs."
    )
    return Grid("Cross-play", caption, ("Condition", *rivals), rows)


def _lineage(findings: Findings) -> Iterator[Block]:
    if not (ancestries := [each for _, run in findings.runs() for each in run.ancestries.values()]):
        yield _no_lineage(findings)
        return
    caption = "The mean difference between two individuals' genes, as a share of the range in which genes start."
    caption += " Each line is the mean over runs, and its band is a 95% interval." * findings.is_study
    yield Chart("diversity", "Diversity", caption, charts.diversity(findings))
    if any(len(each.descent) > 1 for each in ancestries):
        caption = "The final champion's ancestors. At each step, the line follows the parent that passed on more genes."
        caption += " Each line is one run." * findings.is_study
        yield Chart("descent", "Line of descent", caption, charts.descent(findings))


def _no_lineage(findings: Findings) -> Paragraph:
    caption = "A lineage records every individual and its parents. It adds charts of diversity and ancestry here."
    if any(condition.scenario.evolution.lineage for condition in findings.conditions):
        return Paragraph(caption, "A lineage was recorded, but its files are missing or damaged.")
    command = "study" if findings.is_study else "evolve"
    prose = (
        f"No lineage was recorded. To record one, run gridvision {command} again into a new folder, with this option:"
    )
    return Paragraph(caption, prose, "--set evolution.lineage=true")


def _skills(findings: Findings) -> Iterator[Block]:
    examined = [(one, run, role, each) for one, run in findings.runs() for role, each in run.examinations.items()]
    if marks := next((each.marks for *_, each in examined if each.marks), None):
        meanings = " ".join(f"{each.skill.capitalize()}: {each.about}." for each in marks.values())
        caption = f"The bars are the final champions' scores, from 0 to 1. The trials measure the following. {meanings}"
        yield Chart("skills", "Skill trials", caption, charts.skills(findings))
    rows = []
    for condition, run, role, each in examined:
        for rule in each.knock_outs:
            spec = fitness_format(rule.whole.mean(), rule.without.mean())
            figures = format(rule.without.mean(), spec), as_figures(rule.change, f"+{spec}")
            rows.append((condition.name, run.number, role, rule.part, *figures))
    if rows:
        start = 0 if findings.is_study else 2
        header = ("Condition", "Run", "Role", "Switched off", "Fitness", "Change")[start:]
        caption = "The final champion plays the same seeds with each rule switched off in turn."
        yield Grid("Which rules matter", caption, header, [row[start:] for row in rows], 4 - start, findings.is_study)


def _settings(findings: Findings) -> Iterator[Block]:
    for condition in findings.conditions:
        yield Listing(condition.name, tomli_w.dumps(condition.scenario.table()))


def _methods(findings: Findings) -> Iterator[Block]:
    yield Paragraph("This paragraph is generated from the settings. You can adapt it for a paper.", methods(findings))
