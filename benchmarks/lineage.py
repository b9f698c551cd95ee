"""What `evolution.lineage` costs: time, bytes an individual, and memory as a run grows."""

import argparse
import logging
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

import scenarios

PRESETS = ("xpilot", "room", "arena")


def evolve(preset: str, generations: int, lineage: bool) -> tuple[float, int]:
    """Return the seconds of processor time, and the bytes an individual."""
    with tempfile.TemporaryDirectory() as folder:
        began, settings = time.process_time(), {"evolution.lineage": lineage}
        run = scenarios.evolve(
            preset, Path(folder, "run"), seed=1, generations=generations, settings=settings, workers=1
        )
        seconds = time.process_time() - began
        size = sum(file.stat().st_size for file in run.path.glob("lineage/*"))
        return seconds, size and size // len(run.individuals(genes=False)["id"])


def peak_megabytes(generations: int) -> float:
    """Of Python's and NumPy's memory, while the arena evolves. Games are cut short, so individuals come fast."""
    with tempfile.TemporaryDirectory() as folder:
        tracemalloc.start()
        settings = {"evolution.lineage": True, "world.ticks": 10}
        scenarios.evolve("arena", Path(folder, "run"), seed=1, generations=generations, settings=settings, workers=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak / 1e6


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=PRESETS)
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--pairs", type=int, default=5)
    options = parser.parse_args(arguments)
    logging.getLogger("gridvision").setLevel(logging.ERROR)  # games that are cut short give nothing to select
    for preset in options.presets:
        evolve(preset, 0, False)
        pairs = [[evolve(preset, options.generations, kept) for kept in (False, True)] for _ in range(options.pairs)]
        extra = median(kept[0] / plain[0] for plain, kept in pairs) - 1
        print(f"{preset}: {extra:+.1%} time, {pairs[0][1][1]:,} bytes an individual", flush=True)
    for generations in (5 * options.generations, 50 * options.generations):
        print(f"arena, {generations:,} generations: {peak_megabytes(generations):.1f} MB at the peak", flush=True)


if __name__ == "__main__":
    main()
