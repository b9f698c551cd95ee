"""Playing the games behind a report's findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evolution import coevolution_progress as maths
from evolution.intervals import Estimate
from evolution.seeds import Stream
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import is_file, without_folders
from scenarios.analysis import crossplay
from scenarios.analysis.ancestry import ancestries_of
from scenarios.analysis.comparisons import CROSS_PLAY, Comparison, compare, corrected, pairs_of
from scenarios.analysis.family_trees import family_trees_of
from scenarios.analysis.findings import POOLED, Condition, Findings, Problem, RunFindings, sweep_of
from scenarios.analysis.ladder import has_ladder, ratings_over_time
from scenarios.analysis.run_metrics import measures_of
from scenarios.behaviour.examination import EPISODES, examine_with
from scenarios.play.jobs import Workers, open_workers
from scenarios.play.lineups import matchup, seat
from scenarios.play.scoring import fresh_seeds, score_genomes, score_role
from scenarios.runs.playoff import ECOLOGY_EPISODES, SCORE_EPISODES
from scenarios.runs.verdicts import verdict_on
from scenarios.storage.agents import read_agent
from scenarios.storage.runs import Run, failure, is_run
from scenarios.storage.studies import Study, is_study

Show = Callable[[float, str], None]  # is told the share done, and what is being measured


@dataclass(frozen=True)
class EpisodeBudget:
    """How many games go into each figure."""

    pairing: int  # between two champions of a run, or one and a player of the ladder
    checkpoint: int  # by a sampled generation's champion, against a scripted player or other runs
    examination: int  # episodes of each trial
    final: int = SCORE_EPISODES  # by an unfinished run's champion. A finished run's plays those of its result
    table: int = crossplay.TABLE_GAMES


# Where several runs are averaged, each needs fewer games.
ALONE, TOGETHER = EpisodeBudget(12, 40, EPISODES), EpisodeBudget(3, 16, 12)
ECOLOGY = EpisodeBudget(1, 3, 2, final=ECOLOGY_EPISODES)  # whose episodes are crowded and long


def open_folder(what: Run | Study | str | Path) -> Run | Study:
    if isinstance(what, Run | Study):
        return what
    if is_study(what):
        return Study(what)
    if is_run(Path(what)):
        return Run(what)
    raise GridvisionError(f"{what}: is neither a run nor a study. Name a folder that `evolve` or `study` wrote.")


def check_control(folder: Run | Study, control: str | None) -> None:
    if control is None:
        return
    if not isinstance(folder, Study):
        raise GridvisionError(f"--control: {folder.path} is one run, and has no conditions to compare.")
    if control not in folder.conditions:
        raise GridvisionError(
            f"--control: {folder.path} has no condition {brief(control)}. {suggest(control, folder.conditions)}"
        )
    if not any(each.run for each in folder.replicates() if each.condition == control):
        raise GridvisionError(f"--control: no run of {brief(control)} has finished. Run the study again.")


def measure(
    what: Run | Study | str | Path, workers: int | None = None, progress: Show | None = None, control: str | None = None
) -> Findings:
    """Play all the games that a report needs. The same folder gives the same findings."""
    folder, show = open_folder(what), progress or (lambda done, caption: None)
    with open_workers(workers) as pool:
        if isinstance(folder, Study):
            return _measure_study(folder, pool, show, control)
        return _measure_alone(folder, pool, show)


def measure_run(
    run: Run, pool: Workers, budget: EpisodeBudget, number: int = 1, samples: int = maths.SAMPLE
) -> RunFindings:
    """Measure a run that has at least one complete generation."""
    log, seed = run.log(), run.scenario.seed or 0
    last, budget = log[-1]["generation"], ECOLOGY if run.scenario.is_ecology else budget
    sample = maths.sample_generations(last, samples)
    scores, together, examinations, over_time = {}, {}, {}, {}
    learning = dict((run.result or {}).get("verdicts", {}))
    for role, genes in zip(run.roles, crossplay.champions(run, sample), strict=True):
        champion = run.champion(role)
        game, _ = matchup(champion)
        count = int(result["scores"][role]["episodes"]) if (result := run.result) else budget.final
        scores[role] = score_role(game.match, role, fresh_seeds(game.match, seed, count, Stream.FINAL_SCORE), pool)
        if role not in learning:  # the run is unfinished, or an earlier release made it
            learning[role] = verdict_on(run, role, champion.genes, last, count, pool)
        if mates := run.teammates(role):
            team = seat(game, {mate: run.champion(mate) for mate in mates})
            together[role] = score_role(team.match, role, scores[role].seeds, pool)
        examinations[role] = examine_with(pool, champion, budget.examination)
        over_time[role] = score_genomes(game.match, role, genes, fresh_seeds(game.match, seed, budget.checkpoint), pool)
    tournament, duels = None, {}
    if crossplay.is_duel(run):
        tournament = maths.hold_tournament(crossplay.within(run, budget.pairing, pool), last, samples)
        for role, rival in (run.roles, run.roles[::-1]):
            game, _ = matchup(run.champion(role), run.champion(rival))
            duels[role] = score_role(game.match, role, scores[role].seeds, pool)
    ratings = ratings_over_time(run, sample.tolist(), budget.pairing, pool) if has_ladder(run) else None
    ancestries, trees = ({}, family_trees_of(run)) if run.scenario.is_ecology else (ancestries_of(run, last + 1), {})
    extras = tournament, ratings, ancestries, together, duels, learning, trees
    return RunFindings(run, number, log, scores, examinations, sample, over_time, *extras)


def _measure_alone(run: Run, pool: Workers, show: Show) -> Findings:
    scenario, conditions, problems = run.scenario, [], []
    if run.result is None:
        problems.append(Problem(scenario.name, 1, scenario.seed, without_folders(_why_unfinished(run), run.path)))
    if run.generation >= 0:
        show(0, "playing the champions")
        conditions.append(_condition(scenario.name, [measure_run(run, pool, ALONE)], pool, ALONE))
    return Findings(scenario.name, scenario.description, False, conditions, problems)


def _why_unfinished(run: Run) -> str:
    state = failure(run.path) or "Unfinished."
    if run.generation < 0:
        return f"{state} No generation is complete."
    return f"{state} The champions here are those of generation {run.generation}, without a play-off."


def _measure_study(study: Study, pool: Workers, show: Show, control: str | None) -> Findings:
    replicates, conditions, problems = study.replicates(), [], []
    ready: dict[str, dict[int, Run]] = {name: {} for name in study.conditions}
    for each in replicates:
        if problem := each.problem or (each.run and _damage(each.run)):
            problems.append(Problem(each.condition, each.number, each.seed, without_folders(problem, each.path)))
        elif each.run:
            ready[each.condition][each.number] = each.run
    done, total = 0, len(replicates) - len(problems) + 1
    for name, runs in ready.items():
        budget, measured = TOGETHER if len(runs) >= POOLED else ALONE, []
        samples = min([maths.SAMPLE, *(run.generation + 1 for run in runs.values())])
        for number, run in runs.items():
            show(done / total, f"{name}, run {number}")
            measured.append(measure_run(run, pool, budget, number, samples))
            done += 1
        if measured:
            conditions.append(_condition(name, measured, pool, budget))
    show(done / total, "comparing the conditions")
    measures, learning_targets = measures_of(conditions)
    tests, shares = list(sweep_of(conditions, study.factors).effects(measures)), {}
    if control is not None or not study.factors:  # a sweep's cells make too many pairs, and its factors say more
        shares = _cross_play(conditions, control, pool)
        tests += [*compare(measures, control), *_cross_play_tests(shares, conditions)]
    compared = corrected(tests), shares, measures, learning_targets, study.factors, control
    return Findings(study.name, study.description, True, conditions, problems, *compared)


def _damage(run: Run) -> str | None:
    """What keeps a finished run from being read, if anything. One bad file should not cost the whole report."""
    try:
        if not run.log():
            return "Damaged: its history is gone."
        for role in run.roles:
            if is_file(file := run.path / f"{role}.json"):
                read_agent(file)
    except GridvisionError as error:
        return f"Damaged: {error}"
    return None


def _condition(name: str, measured: Sequence[RunFindings], pool: Workers, budget: EpisodeBudget) -> Condition:
    runs, tournaments = [each.run for each in measured], [each.tournament for each in measured if each.tournament]
    if not tournaments:
        return Condition(name, measured)
    plays = [crossplay.within(run, budget.pairing, pool) for run in runs]
    if len(runs) == 1:
        return Condition(name, measured, maths.judge(tournaments[0], plays[0]))
    between = crossplay.between_runs(runs, pool, budget.table)
    strangers = crossplay.against_strangers(runs, [each.sample for each in measured], budget.checkpoint, pool)
    if len(runs) < POOLED:
        return Condition(name, measured, maths.judge(tournaments[0], plays[0]), between, strangers)
    return Condition(name, measured, maths.judge_runs(tournaments, plays, between.late_v_quarter), between, strangers)


def _cross_play(conditions: Sequence[Condition], control: str | None, pool: Workers) -> dict[tuple[str, str], Estimate]:
    duels, shares = {condition.name: condition for condition in conditions if condition.is_duel}, {}
    for names in pairs_of(duels, control):
        first, second = (duels[name] for name in names)
        if first.roles == second.roles and crossplay.same_world(first.scenario.match, second.scenario.match):
            ours, theirs = ([each.run for each in condition.runs] for condition in (first, second))
            shares[names] = crossplay.between_conditions(ours, theirs, pool, TOGETHER.table)
    return shares


def _cross_play_tests(shares: dict[tuple[str, str], Estimate], conditions: Sequence[Condition]) -> list[Comparison]:
    counts = {condition.name: len(condition.runs) for condition in conditions}
    return [
        Comparison("", CROSS_PLAY, first, second, share + -0.5, [(counts[first], counts[second])])
        for (first, second), share in shares.items()
        if min(counts[first], counts[second]) > 1
    ]
