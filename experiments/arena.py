"""Do both of the arena's species learn, and is the game between them fair?"""

from itertools import permutations
from statistics import mean

from kept import Experiment
from results import print_table


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5)
    runs = experiment.runs("arena")

    def wins(agent: object, **how: object) -> float:
        return experiment.score(agent, **how)["win_rate"]

    rows = []
    for run in runs:
        animals, avatar = run.champion("animals"), run.champion("avatar")
        shares = [
            wins(animals, against=run.champion("avatar", 0)),
            wins(avatar, against=run.champion("animals", 0)),
            wins(animals),
            wins(animals, settings={"roles.avatar.sidestep": True}),
        ]
        rows.append([run.scenario.seed, *(f"{share:.0%}" for share in shares)])
    heading = ["Seed", "Animals v generation 0", "Avatar v generation 0", "Animals v scripted", "v sidestepping"]
    print_table("Games won by the final champions", heading, rows)
    pairs = [wins(one.champion("animals"), against=other.champion("avatar")) for one, other in permutations(runs, 2)]
    print(f"\nAgainst other runs' avatars the animals win {mean(pairs):.1%} ({min(pairs):.0%} to {max(pairs):.0%}).")


if __name__ == "__main__":
    main()
