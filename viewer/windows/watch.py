"""Watch a game: in a window, as a file, or in a notebook."""

import tempfile
from functools import partial
from pathlib import Path

import pygame

from gridvision.errors import GridvisionError, brief, suggest
from gridvision.settings import canonical
from scenarios import Scenario
from scenarios.settings.arguments import checked, episode_seed
from scenarios.settings.layers import Overrides
from scenarios.storage.champions import AgentLike
from scenarios.storage.finding import Watchable
from viewer.drawing.layout import SIZE
from viewer.drawing.screen import Screen
from viewer.replay import Replay
from viewer.windows.display import open_window
from viewer.windows.events import loaded, run_window
from viewer.windows.outcome import Outcome, in_notebook
from viewer.windows.recording import Recording, record
from viewer.windows.selection import Selection
from viewer.windows.watch_window import WatchWindow

NOBODY = "none"


@checked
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
) -> Outcome:
    """Show a run's champions, an agent, or a preset with its bundled champions.

    `out` is an .mp4, .gif or .png to write. Without it a window opens, unless `inline` is true, as it is by
    default in a notebook. `seed` is one episode's, as in `Score.seeds`, and `against`, `scenario`, `settings`
    and `blind` are as for `score`. `follow` is the role, or the number of the body, whose mind is shown, or
    "none". `tick` and `until` are the first and last ticks to show.
    """
    recording = Recording(None if out is None else Path(out), size, speed, tick, until)
    first_seed = episode_seed(seed or 0)
    selection = Selection(what, generation=generation, against=against, scenario=scenario, settings=settings)
    screen = Screen(_body_to_follow(selection, follow))
    screen.title, screen.caption = selection.title, selection.caption
    blinded = [selection.role or selection.scenario.world.roles[0]] if blind else []
    start = partial(Replay, selection.scenario, first_seed, blinded)
    if recording.out is None and not (in_notebook() if inline is None else inline):
        with open_window(f"gridvision: {selection.title}", size):
            pygame.key.set_repeat(400, 40)
            window = loaded(
                selection.title, lambda: WatchWindow(selection, start(), screen, recording, onward=seed is None)
            )
            run_window(window)
        return Outcome.of(window.replay)
    replay = start()
    if recording.out:
        return Outcome.of(replay, record(replay, screen, recording, recording.out), recording.out)
    with tempfile.TemporaryDirectory() as folder:
        movie = Path(folder, "game.mp4")
        return Outcome.of(replay, record(replay, screen, recording, movie), movie=movie.read_bytes())


def _body_to_follow(selection: Selection, follow: int | str | None) -> int | None:
    """By default, the agent that was named, or else the first role with a mind to show."""
    scenario = selection.scenario
    roles = scenario.world.roles
    if follow is None:
        follow = selection.role or next((role for role in roles if scenario.controllers[role].mind), roles[0])
    name = canonical(str(follow))
    if name == NOBODY:
        return None
    if role := scenario.world.role_named(name):
        return scenario.bodies_of(role)[0]
    players = sum(each < len(roles) for each in scenario.world.body_roles())
    if name in map(str, range(players)):
        return int(name)
    hint = suggest(name, [*roles, NOBODY])
    raise GridvisionError(f"follow: {brief(follow)} is no role, and no body from 0 to {players - 1}. {hint}")
