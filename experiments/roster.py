"""Is a roster what it says? Its tiers and styles on fresh episodes, and the cells filled beside plain runs'."""

import json
from itertools import combinations

import numpy as np
from kept import Experiment
from results import print_table

import scenarios
import viewer
from evolution.algorithms import MapElites
from scenarios.play.jobs import open_workers
from scenarios.runs.recorder import Recorder
from scenarios.runs.search_loop import play_batches
from scenarios.runs.search_setup import new_search

PRESET = "arena-roster"
PLAIN = {"tournament": 50, "es": 40}  # algorithms, with the populations that their own presets have
LEAST_WINS = 0.4  # of a style that counts


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5, episodes=600, first_seed=221)
    runs, tiers, styles = experiment.runs(PRESET), [], []
    for run in runs:
        seed = run.scenario.seed
        cast = viewer.roster(run, f"{run.path}-roster", workers=experiment.options.workers)
        tiers.append([seed, *tiers_row([experiment.score(pick.agent) for pick in cast.tiers], cast.tiers)])
        styles.append([seed, *styles_row(cast.styles, archive_of(run))])
    heading = ["Seed", "Asked 20%", "50%", "80%", "Worst miss", "The easiest's damage dealt", "Its distance"]
    print_table("Tiers: wins against the hunter", heading, tiers)
    print_table("Styles", ["Seed", "That win 40%", "Their wins", "The nearest two, in cells apart"], styles)
    cells = [cells_row(experiment, run) for run in runs]
    print_table("Cells", ["Seed", "Filled by map-elites", *(f"Passed through by {name}" for name in PLAIN)], cells)


def tiers_row(scores: list[dict[str, float]], picks: list) -> list[str]:
    miss = max(abs(score["win_rate"] - pick.wanted) for score, pick in zip(scores, picks, strict=True))
    easiest = [f"{scores[0]['damage_dealt']:.2f}", f"{scores[0]['distance']:.0f}"]
    return [*(f"{score['win_rate']:.1%}" for score in scores), f"{100 * miss:.1f}", *easiest]


def styles_row(picks: list, archive: MapElites) -> list[object]:
    """A pick's facts are already from episodes that had no part in picking it."""
    wins = [pick.facts["win_rate"].value for pick in picks]
    places = np.array([[pick.facts[name].value for name in archive.measures] for pick in picks])
    places *= archive.cells / np.ptp(archive.bounds, axis=1)
    nearest = min((np.linalg.norm(one - other) for one, other in combinations(places, 2)), default=np.nan)
    return [sum(win >= LEAST_WINS for win in wins), f"{min(wins):.0%} to {max(wins):.0%}", f"{nearest:.1f}"]


def archive_of(run: scenarios.Run) -> MapElites:
    search = new_search(run.scenario)
    Recorder(run, search).restore()
    return search.populations[0].algorithm


def cells_row(experiment: Experiment, run: scenarios.Run) -> list[object]:
    archive, row = archive_of(run), []
    for algorithm, population in PLAIN.items():
        kept = run.path.with_name(f"{run.path.name}-{algorithm}.json")
        if not kept.exists():
            settings = {"evolution.algorithm": algorithm, "evolution.population": population}
            places = measures_of_all(run, settings, archive.measures, experiment.options.workers)
            kept.write_text(json.dumps(len(np.unique(archive.cells_of(places), axis=0))), encoding="utf-8")
        passed = json.loads(kept.read_text(encoding="utf-8"))
        row.append(f"{passed} ({len(archive.genes) / passed:.1f} times)")
    return [run.scenario.seed, len(archive.genes), *row]


def measures_of_all(run: scenarios.Run, settings: dict, measures: tuple[str, ...], workers: int | None) -> np.ndarray:
    """Those of every individual that another algorithm tries, in as many episodes as the run played."""
    scenario = scenarios.load_scenario(run.scenario, settings)
    search, places = new_search(scenario), []
    tell = search.populations[0].tell

    def overhear(ids: np.ndarray, genes: np.ndarray, fitness: np.ndarray, facts: dict) -> None:
        places.append(np.column_stack([facts[name] for name in measures]))
        tell(ids, genes, fitness, facts)

    search.populations[0].tell = overhear
    search.begin()
    with open_workers(workers) as pool:
        episodes = run.result["episodes"]
        next(None for _ in play_batches(scenario.match, search, pool) if search.episodes >= episodes)
    return np.concatenate(places)


if __name__ == "__main__":
    main()
