"""A user's Python files, and a machine that has run none of them."""

from pathlib import Path

from scenarios.plugins import trust_store

SMALL = {"world.ticks": 8, "evolution.population": 4, "evolution.brood": 2, "evolution.warm_up": 1}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def controller(line, head=""):
    """A file whose `mine` runs this line, which is its fourth."""
    made = 'mine = gridvision.Controller(act, gridvision.Genome("reals", 2), memory=1)'
    return f"import gridvision\n{head}\ndef act(params, memory, view, action):\n    {line}\n{made}"


def move_to_another_machine(monkeypatch, cache):
    monkeypatch.setattr(trust_store, "cache_home", lambda: cache)
    monkeypatch.setattr(trust_store, "_trusted", {})
