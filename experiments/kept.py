"""What the experiments share: their arguments, and runs that are made once and then kept."""

import argparse
import sys
from pathlib import Path

import scenarios
from scenarios.storage.runs import is_run


class Experiment:
    """An experiment's folder and size. Given again, an experiment carries on where it stopped."""

    def __init__(
        self, about: str | None, arguments: list[str] | None, runs: int, episodes: int = 400, first_seed: int = 1
    ) -> None:
        parser = argparse.ArgumentParser(description=about)
        parser.add_argument("--out", type=Path, default=Path("runs"), help="where the runs are kept")
        parser.add_argument("--runs", type=int, default=runs, help="how many of each")
        parser.add_argument("--first-seed", type=int, default=first_seed, help="the others count on from it")
        parser.add_argument("--generations", type=int, help="in place of the presets' own")
        parser.add_argument("--population", type=int, help="in place of the presets' own")
        parser.add_argument("--episodes", type=int, default=episodes, help="in each score")
        parser.add_argument("--workers", type=int)
        self.options = options = parser.parse_args(arguments)
        sizes = {"evolution.generations": options.generations, "evolution.population": options.population}
        self.settings = {key: value for key, value in sizes.items() if value is not None}

    def runs(self, preset: str, generations: int | None = None) -> list[scenarios.Run]:
        """Runs of a preset, or of a scenario file, with one seed after another."""
        return [self.run(preset, self.options.first_seed + nth, generations) for nth in range(self.options.runs)]

    def run(self, preset: str, seed: int, generations: int | None = None) -> scenarios.Run:
        name = f"{Path(preset).stem}-{generations}" if generations else Path(preset).stem
        folder, workers = self.options.out / f"{name}-seed-{seed}", self.options.workers
        settings = ({"evolution.generations": generations} if generations else {}) | self.settings
        if not is_run(folder):
            return scenarios.evolve(preset, folder, seed=seed, settings=settings, workers=workers)
        run = scenarios.Run(folder)
        return run if run.result else scenarios.resume(run, workers=workers)

    def study(self, name: str) -> dict[str, list[scenarios.Run]]:
        """Each condition's runs in a shipped study."""
        options = self.options
        study = scenarios.study(
            name, options.out / name, settings=self.settings, replicates=options.runs, workers=options.workers
        )
        runs: dict[str, list[scenarios.Run]] = {condition: [] for condition in study.conditions}
        for replicate in study.replicates():
            if replicate.run is None:
                raise SystemExit(f"{replicate.path}: {replicate.problem}")
            runs[replicate.condition].append(replicate.run)
        return runs

    def score(self, agent: scenarios.Agent, **how: object) -> dict[str, float]:
        return scenarios.score(agent, episodes=self.options.episodes, workers=self.options.workers, **how).summary()

    def figure(self, name: str) -> Path:
        """Where to draw a figure."""
        path = self.options.out / "figures" / f"{name}.png"
        print(f"Drawing {path}", file=sys.stderr)
        return path
