"""Parker and Parker's paper: do ships learn to fly as well by the queue GA as by the generational GA?"""

from kept import Experiment
from results import curves, difference, draw_mean, mean_of, print_table

from viewer.figures.style import new_figure, save_figure

COLUMNS = ("mean", "best")


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5)
    study = experiment.study("queue-vs-generational")
    logs = {column: [curves(runs, column) for runs in study.values()] for column in COLUMNS}
    scores = [[experiment.score(run.champion()) for run in runs] for runs in study.values()]

    def row(name: str, values: list, spec: str = ",.0f", most: float = float("inf")) -> list[object]:
        return [name, *(mean_of(each, spec, most=most) for each in values), difference(*values, spec)]

    rows = [
        *(row(f"The last generation's {column}", [each[:, -1] for each in logs[column]]) for column in COLUMNS),
        row("The champion's fitness", [[score["fitness"] for score in each] for each in scores]),
        row(
            "Lives in which it reaches the target", [[score["reached"] for score in each] for each in scores], ".0%", 1
        ),
    ]
    print_table("The two algorithms", ["", *map(str.capitalize, study), "Difference"], rows)

    figure = new_figure(9.6, 3.2, 1, 2)  # the paper's Figures 3 and 4
    for axes, column in zip(figure.axes, COLUMNS, strict=True):
        for condition, values in zip(study, logs[column], strict=True):
            draw_mean(axes, values, label=condition)
        axes.set(title=f"{column.capitalize()} fitness", ylim=(0, None))
        axes.legend(frameon=False, loc="lower right")
    save_figure(figure, experiment.figure("xpilot-fitness"))


if __name__ == "__main__":
    main()
