"""Make the README's animation and the manual's screenshots again, from the bundled champions."""

from pathlib import Path

from gridvision import Strip
from gridvision.physics.state import Kind
from gridvision.senses import retina
from scenarios.storage.lineups import lineup
from viewer import watch

HERE = Path(__file__).parent


def lively_seed() -> int:
    """Of the first arena games, the short one in which both sides score the most hits."""
    scenario = lineup("arena-steering")

    def hits(seed: int) -> float:
        game = scenario.start(seed)
        while not game.over and game.facts["ticks"] < 140:
            game.step()
        return game.over * min(game.facts["animals_hits"][0], game.facts["avatar_hits"][0])

    return max(range(30), key=hits)


def first_tick_with_a_foe_in_sight(preset: str, body: int, least: int, most: int) -> int:
    """Once there are trails to see, when a body has a foe on so many rays and no flat image, in the game of seed 0."""
    game = lineup(preset).start(0)
    while not game.over:
        rays = (retina(game.view(body))[0] == Kind.FOE).sum()
        flat = any(len(set(panel.values)) < 3 for panel in game.mind(body) if isinstance(panel, Strip))
        if game.facts["ticks"] > 50 and least <= rays <= most and not flat:
            break
        game.step()
    return int(game.facts["ticks"][0])


if __name__ == "__main__":
    watch("arena-steering", HERE / "arena.gif", seed=lively_seed(), size=(896, 504), tick=20, until=140)
    watch("arena", HERE / "watch-arena.png", follow=6, tick=first_tick_with_a_foe_in_sight("arena", 6, 2, 20))
    watch("room", HERE / "watch-room.png", tick=first_tick_with_a_foe_in_sight("room", 0, 7, 12))
    watch("xpilot", HERE / "watch-xpilot.png", tick=first_tick_with_a_foe_in_sight("xpilot", 0, 2, 4))
