"""Do the two kinds of examples/squad.toml evolve to differ, and do they need their eyes?"""

from pathlib import Path

from kept import Experiment
from results import print_table

from scenarios import Agent
from scenarios.play.lineups import lineup

EXAMPLE = Path(__file__).parents[1] / "examples" / "squad.toml"
KINDS = ("biters", "snipers")


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=3, episodes=300, first_seed=211)
    rows = []
    for run in experiment.runs(str(EXAMPLE)):
        game = lineup(run, {"world.behaviour": True})
        for kind, other in (KINDS, KINDS[::-1]):
            agent, swapped = Agent(game, kind), Agent.of(game, kind, run.champion(other).genes)
            own, blind, in_its_body = (
                experiment.score(agent),
                experiment.score(agent, blind=True),
                experiment.score(swapped),
            )
            pace = own["distance"] / own["ticks"] / len(game.world.bodies_of(kind))
            behaviour = [f"{own['foe_range']:.1f}", f"{own['foe_in_sight']:.2f}", f"{pace:.2f}"]
            wins = [f"{each['win_rate']:.0%}" for each in (own, blind, in_its_body)]
            rows.append([run.scenario.seed, kind, *behaviour, *wins])
    heading = ["Seed", "Kind", "Foe range", "Foe in sight", "Cells a tick", "Wins", "Blind", "With the other's genes"]
    print_table("Each kind, beside the other's champion", heading, rows)


if __name__ == "__main__":
    main()
