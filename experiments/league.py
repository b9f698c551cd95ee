"""Does progress go on in the league, and what can its champions do that the plain arena's cannot?"""

import numpy as np
from kept import Experiment
from results import difference, print_table

from evolution.intervals import estimate_of_pairs
from scenarios.analysis.crossplay import between_runs
from scenarios.behaviour.trials import TRIALS, candidate_of
from scenarios.play.jobs import open_workers

PLAIN_RUNS = 5  # the same that arena.py makes


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=8)
    league = experiment.study("league")["league"]
    plain = [experiment.run("arena", seed) for seed in range(1, min(len(league), PLAIN_RUNS) + 1)]
    episodes, rows = experiment.options.episodes, []
    with open_workers(experiment.options.workers) as pool:
        meetings = between_runs(league, pool, games=25 * episodes)
        print(f"Final champions against other runs' from a quarter of the way: {meetings.progress:.1%}")
        print(f"The last generations' champions, with no play-off: {estimate_of_pairs(meetings.late_v_quarter):.1%}")
        print(f"The animals' share between final champions of different runs: {meetings.balance:.1%}")
        for trial in TRIALS:
            ours, theirs = (
                [
                    np.mean(
                        [trial.marks(candidate_of(run.champion(role)), 1 + episodes // 8, pool) for role in run.roles]
                    )
                    for run in runs
                ]
                for runs in (league, plain)
            )
            rows.append(
                [trial.skill, f"{np.mean(ours):.2f}", f"{np.mean(theirs):.2f}", difference(ours, theirs, ".2f")]
            )
    print_table("Marks in the trials, a run as the unit", ["Trial", "League", "Arena", "Difference"], rows)


if __name__ == "__main__":
    main()
