"""Make the bundled champions again: those of seed 1, for every preset in which something evolves."""

from pathlib import Path

from kept import Experiment

import scenarios
from scenarios.storage.champions import CHAMPIONS


def main(arguments: list[str] | None = None, home: Path = CHAMPIONS) -> None:
    experiment = Experiment(__doc__, arguments, runs=1)
    for preset in scenarios.presets():
        if scenarios.load_scenario(preset).evolving:
            run = experiment.run(preset, seed=1)
            for role in run.roles:
                run.champion(role).save(home / preset / f"{role}.json")
                print(f"{preset}/{role}: fitness {run.result['scores'][role]['fitness']:.0f}", flush=True)


if __name__ == "__main__":
    main()
