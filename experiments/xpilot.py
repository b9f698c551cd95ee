"""Do ships learn to fly, by the queue GA and by the generational GA?"""

from kept import Experiment, print_table


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5)
    rows = []
    for condition, runs in experiment.study("queue-vs-generational").items():
        rows.append([condition, *(f"{experiment.score(run.champion())['reached']:.0%}" for run in runs)])
    heading = ["Algorithm", *(f"Run {number}" for number in range(1, len(rows[0])))]
    print_table("Fresh lives in which the champion reaches the target", heading, rows)


if __name__ == "__main__":
    main()
