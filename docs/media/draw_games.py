"""Make the README's animation and the manual's screenshots again, from the bundled champions."""

import tempfile
import time
from contextlib import chdir, closing
from pathlib import Path

import pygame

import scenarios
from gridvision import PlaceMap, Strip
from gridvision.physics.state import Kind
from gridvision.senses import retina
from scenarios.play.lineups import lineup
from viewer import theme, watch
from viewer.changes import PaintWalls, SwitchPart
from viewer.narration import Narrator
from viewer.windows.pane import Pane
from viewer.windows.recording import Recording
from viewer.windows.selection import Selection
from viewer.windows.watch_window import CURVES, WHAT_IF, WatchWindow

HERE = Path(__file__).resolve().parent


def lively_seed() -> int:
    """Of the first arena games, the one in which both sides score the most hits early on."""
    scenario = lineup("arena-steering")

    def hits(seed: int) -> float:
        game = scenario.start(seed)
        while not game.over and game.facts["ticks"] < 140:
            game.step()
        return min(game.facts["animals_hits"][0], game.facts["avatar_hits"][0])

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


def a_chase(seed: int) -> tuple[int, int]:
    """A guard of the dungeon and a tick, at which it has lost sight of the player and heads for where they were."""
    game = lineup("dungeon").start(seed)
    while not game.over:
        game.step()
        for guard in game.state.bodies[game.state.bodies["role"] == 0]:
            memory = next(panel for panel in game.mind(guard.number) if isinstance(panel, PlaceMap))
            if memory.chasing and memory.steps > 9 and guard.health > 0 and not guard.sees_foe:
                return int(guard.number), int(game.facts["ticks"][0])
    return 0, int(game.facts["ticks"][0]) // 2


def draw_the_dungeon(seed: int = 4) -> None:
    guard, tick = a_chase(seed)
    watch("dungeon", HERE / "watch-dungeon.png", seed=seed, follow=guard, tick=tick)


def draw_window(name: str, what: str, side: str, tick: int, **options: object) -> None:
    """A window with its side panel open, once that has all that it waits for."""
    narrator, surface = Narrator(at_once=True), pygame.Surface(theme.SIZE, 0, 32)
    with closing(
        WatchWindow([Pane.of(Selection(what), narrator, **options)], narrator, Recording(start=tick))
    ) as window:
        window.side = side
        if window.replay.changes:
            window.compare()
        window.draw(surface)
        while not all(panel.follower.rated[1] for panel in window.curves.values()):
            time.sleep(0.1)
        window.draw(surface)
    pygame.image.save(surface, HERE / name)


def draw_the_laboratory() -> None:
    wall = PaintWalls(tick=10, cells=tuple((x, 7) for x in range(22, 36)))
    changes = [wall, SwitchPart(tick=20, role="avatar", part="rule 3")]
    draw_window("watch-what-if.png", "arena", WHAT_IF, 70, seed=1, follow="avatar", changes=changes)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        scenarios.evolve("arena-solo", "my-run", seed=1, generations=30)
        draw_window("watch-evolving.png", "my-run", CURVES, 50)


if __name__ == "__main__":
    watch("arena-steering", HERE / "arena.gif", seed=lively_seed(), follow=6, size=(896, 504), tick=20, until=140)
    watch("arena", HERE / "watch-arena.png", follow=6, tick=first_tick_with_a_foe_in_sight("arena", 6, 2, 20))
    watch("room", HERE / "watch-room.png", tick=first_tick_with_a_foe_in_sight("room", 0, 7, 12))
    watch("xpilot", HERE / "watch-xpilot.png", tick=first_tick_with_a_foe_in_sight("xpilot", 0, 2, 4))
    draw_the_dungeon()
    draw_the_laboratory()
