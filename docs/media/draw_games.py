"""Make the README's animation and the manual's screenshots again, from the bundled champions."""

from pathlib import Path

from scenarios.library import lineup
from viewer import watch

HERE = Path(__file__).parent


def lively_seed() -> int:
    """Of the first arena games, the short one in which both sides score the most hits."""
    scenario = lineup("arena")

    def hits(seed: int) -> float:
        game = scenario.start(seed)
        while not game.over and game.facts["ticks"] < 160:
            game.step()
        return game.over * min(game.facts["animals_hits"][0], game.facts["avatar_hits"][0])

    return max(range(30), key=hits)


def first_tick_of(preset: str, fact: str, value: int) -> int:
    """When a fact first reaches a value in the game of seed 0, or else when that game ends."""
    game = lineup(preset).start(0)
    while not game.over and game.facts[fact] < value:
        game.step()
    return int(game.facts["ticks"][0])


if __name__ == "__main__":
    watch("arena", HERE / "arena.gif", seed=lively_seed(), size=(896, 504), until=160)
    watch("arena", HERE / "watch-arena.png", tick=first_tick_of("arena", "animals_hits", 2) + 2)
    watch("room", HERE / "watch-room.png", tick=max(first_tick_of("room", "kills", 2) - 3, 0))
    watch("xpilot", HERE / "watch-xpilot.png", tick=first_tick_of("xpilot", "life_points", 1000))
