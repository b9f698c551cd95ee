"""Runs that take a few hundredths of a second."""

import scenarios

TINY = {"world.ticks": 40, "evolution.population": 4, "evolution.brood": 2, "evolution.in_flight": 4}
TINY_FLAGS = [word for key, value in TINY.items() for word in ("--set", f"{key}={value}")]
# A map whose two start zones are out of each other's sight, and far apart.
BEND = "\n".join(["#" * 60, "#SSSSSSS" + "." * 51 + "#", "#" * 58 + ".#", "#EEEEEEE" + "." * 51 + "#", "#" * 60])


def tiny_run(out, preset="xpilot", settings=None, **options):
    options = {"seed": 3, "generations": 3, "workers": 1} | options
    return scenarios.evolve(preset, out, settings=TINY | (settings or {}), **options)


def outcome(run):
    """The bytes of all that a finished run says: its settings, log, champions, scores, history and lineage."""
    names = ["scenario.toml", "log.csv", "result.json", *(f"{role}.json" for role in run.roles)]
    names += [file.relative_to(run.path) for file in run.path.glob("lineage/*.npy")]
    history = [genes.tobytes() for generation in run.history for genes in generation.champions]
    return {name: (run.path / name).read_bytes() for name in names} | {"history": history}


def contents(folder):
    """Every file but the lock."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}
