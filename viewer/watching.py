"""Watch a game: in a window, as a file, or in a notebook."""

import tempfile
from pathlib import Path

import pygame

from gridvision.errors import GridvisionError, brief, suggest
from gridvision.settings import canonical
from scenarios import Scenario
from scenarios.library.finding import AgentLike, Watchable
from scenarios.settings.arguments import episode_seed
from scenarios.settings.layers import Overrides
from viewer.controls.events import run_window
from viewer.controls.spectator import Spectator
from viewer.drawing.layout import SIZE
from viewer.drawing.screen import Screen
from viewer.filming import Shot, film
from viewer.programme import Programme
from viewer.replay import Replay
from viewer.viewing import Viewing, in_notebook
from viewer.window import open_window

NOBODY = "none"


def watch(
    what: Watchable,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    generation: int | None = None,
    against: AgentLike | None = None,
    scenario: Scenario | str | Path | None = None,
    settings: Overrides | None = None,
    blind: bool = False,
    follow: int | str | None = None,
    size: tuple[int, int] = SIZE,
    speed: float = 1.0,
    tick: int | None = None,
    until: int | None = None,
    inline: bool | None = None,
) -> Viewing:
    """Show a run's champions, an agent, or a preset with its bundled champions.

    `out` is an .mp4, .gif or .png to write. Without it a window opens, unless `inline` is true, as it is by
    default in a notebook. `seed` is one episode's, as in `Score.seeds`, and `against`, `scenario`, `settings`
    and `blind` are as for `score`. `follow` is the role, or the number of the body, whose mind is shown, or
    "none". `tick` and `until` are the first and last ticks to show.
    """
    shot = Shot(None if out is None else Path(out), size, speed, tick, until)
    first_seed = episode_seed(seed or 0)
    programme = Programme(what, generation=generation, against=against, scenario=scenario, settings=settings)
    screen = Screen(_body_to_follow(programme, follow))
    screen.caption = programme.caption
    blinded = [programme.role or programme.scenario.world.roles[0]] if blind else []
    if shot.out is None and not (in_notebook() if inline is None else inline):
        with open_window(f"gridvision: {programme.scenario.name}", size):
            pygame.key.set_repeat(400, 40)
            replay = Replay(programme.scenario, first_seed, blinded)
            spectator = Spectator(programme, replay, screen, shot, onward=seed is None)
            run_window(spectator)
        return Viewing.of(spectator.replay)
    replay = Replay(programme.scenario, first_seed, blinded)
    if shot.out:
        return Viewing.of(replay, film(replay, screen, shot, shot.out), shot.out)
    with tempfile.TemporaryDirectory() as folder:
        movie = Path(folder, "game.mp4")
        return Viewing.of(replay, film(replay, screen, shot, movie), movie=movie.read_bytes())


def _body_to_follow(programme: Programme, follow: int | str | None) -> int | None:
    """By default, the agent that was named, or else the first role with a mind to show."""
    scenario = programme.scenario
    roles, sides = scenario.world.roles, scenario.world.sides()
    if follow is None:
        follow = programme.role or next((role for role in roles if scenario.controllers[role].mind), roles[0])
    name = canonical(str(follow))
    if name == NOBODY:
        return None
    if name in roles:
        return scenario.bodies_of(name)[0]
    players = sum(side < len(roles) for side in sides)
    if name in map(str, range(players)):
        return int(name)
    hint = suggest(name, [*roles, NOBODY])
    raise GridvisionError(f"follow: {brief(follow)} is no role, and no body from 0 to {players - 1}. {hint}")
