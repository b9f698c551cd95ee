"""Make the README's animation and the manual's screenshots again, from the bundled champions."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, closing
from itertools import count
from pathlib import Path

import numpy as np
import pygame

import scenarios
from gridvision import PlaceMap, Strip
from gridvision.physics.state import Kind
from gridvision.places import SEARCHED
from gridvision.senses import retina
from scenarios.play.lineups import lineup
from viewer import theme, watch
from viewer.changes import PaintWalls, SwitchPart
from viewer.drawing.text import line, write
from viewer.drawing.top_down import TopDown
from viewer.narration import Narrator
from viewer.replay import Replay
from viewer.video import write_video
from viewer.windows.pane import Pane
from viewer.windows.recording import Recording
from viewer.windows.selection import Selection
from viewer.windows.watch_window import CURVES, WHAT_IF, WatchWindow

HERE = Path(__file__).resolve().parent
CELL, BANNER = 20, 52  # pixels, in the animation
PAUSE = 30  # frames, for which its end is shown
TINT = np.array([8, 24, 38])  # that is added to searched ground


def a_whole_hunt(settings: dict[str, str]) -> int:
    """The seed of a short game that the guards win after a search: of the first sixty, that with the closest fight."""
    score = scenarios.score("dungeon/guards", against="explorer", settings=settings, episodes=60)
    facts = score.facts
    won = score.outcomes["wins"] == 1
    suitable = won & (facts["guards_first_contact"] >= 70) & (facts["ticks"] <= 260)
    return int(score.seeds[np.argmax(suitable * (1 + facts["guards_wounds"]))])


def hunt_frames(replay: Replay) -> Iterator[np.ndarray]:
    """The level with the ground that the guards have searched, under a line that says what is going on."""
    walls = replay.level.map.walls
    area = pygame.Rect(0, BANNER, CELL * walls.shape[1], CELL * walls.shape[0])
    view, surface = TopDown(replay.level, area), pygame.Surface(area.bottomright, 0, 32)
    *guards, player = range(len(replay.roles))
    x, y = np.ogrid[: walls.shape[1], : walls.shape[0]]
    searched, found = np.zeros(walls.T.shape, bool), False
    view.note_health(replay.opening)
    for tick in count():
        replay.seek(tick)
        if tick > replay.now.tick + PAUSE:
            return
        now = replay.now
        living = [guard for guard in guards if now.bodies["health"][guard] > 0]
        seeing = [guard for guard in living if now.bodies["sees_foe"][guard] and not now.over]
        found = found or bool(seeing)
        for guard in living:
            memory = next(panel for panel in replay.mind(guard) if isinstance(panel, PlaceMap))
            searched |= (memory.at(x, y) == SEARCHED) & ~walls.T

        surface.fill(theme.BACKGROUND)
        view.draw(surface, replay.past(0 if tick > now.tick else view.trail_ticks))
        tint = pygame.surfarray.make_surface(searched[..., np.newaxis] * TINT)
        surface.blit(pygame.transform.scale(tint, area.size), area, special_flags=pygame.BLEND_RGB_ADD)
        places = view.camera.to_screen(now.places)
        for guard in seeing:
            write(surface, "!", 26, theme.ACCENT, bold=True, midbottom=places[guard] - (0, 1.4 * CELL))
        if not found:
            for body in range(len(places)):
                name, colour = "player" if body == player else "guard", theme.role_colour(replay.roles[body])
                label = line(name, 18, colour, bold=True)
                surface.blit(label, label.get_rect(midtop=places[body] + (0, 0.6 * CELL)).clamp(area))
        doing = "win" if now.over else "find the player, and fight" if found else "search a level that is new to them"
        write(surface, f"Evolved guards {doing}", 26, theme.ACCENT if found else theme.TEXT, midleft=(16, BANNER / 2))
        key = write(surface, "searched", 18, theme.MUTED, midright=(area.right - 16, BANNER / 2))
        surface.fill((TINT + theme.GROUND).tolist(), (key.left - 28, key.top, 20, 20))
        yield pygame.surfarray.array3d(surface).swapaxes(0, 1)


def draw_the_guards() -> None:
    settings = {"world.map": "generated:rooms:44x24"}
    scenario = Selection("dungeon/guards", against="explorer", settings=settings).scenario
    replay = Replay(scenario, a_whole_hunt(settings))
    write_video(hunt_frames(replay), HERE / "guards.gif", scenario.world.ticks_per_second)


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
    draw_the_guards()
    watch("arena", HERE / "watch-arena.png", follow=6, tick=first_tick_with_a_foe_in_sight("arena", 6, 2, 20))
    watch("room", HERE / "watch-room.png", tick=first_tick_with_a_foe_in_sight("room", 0, 7, 12))
    watch("xpilot", HERE / "watch-xpilot.png", tick=first_tick_with_a_foe_in_sight("xpilot", 0, 2, 4))
    draw_the_dungeon()
    draw_the_laboratory()
