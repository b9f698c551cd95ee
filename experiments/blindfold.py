"""Do champions use their eyes? Each one's fitness on fresh seeds, seeing and then blind."""

from kept import Experiment
from results import print_table


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5, episodes=200)
    rows = []
    for preset in ("arena", "arena-cyclic", "room-rules"):
        runs = experiment.runs(preset)
        for role in runs[0].roles:
            scores = [[experiment.score(run.champion(role), blind=blind) for blind in (False, True)] for run in runs]
            cells = [f"{seeing['fitness']:.0f} → {blind['fitness']:.0f}" for seeing, blind in scores]
            rows.append([f"`{preset}` {role}", *cells])
    print_table("Fitness, seeing → blind", ["Champion", *(f"Seed {run.scenario.seed}" for run in runs)], rows)


if __name__ == "__main__":
    main()
