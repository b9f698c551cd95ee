"""Watch a game: in a window, as a file, or in a notebook."""

import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import pygame

from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import Overrides
from scenarios.storage.champions import AgentLike
from scenarios.storage.finding import Watchable
from scenarios.storage.outputs import noting_inputs
from viewer.changes import read_changes
from viewer.drawing.frame import FrameRenderer
from viewer.narration import Narrator
from viewer.theme import SIZE
from viewer.windows.display import open_window
from viewer.windows.event_loop import loaded, run_window
from viewer.windows.outcome import Outcome, in_notebook
from viewer.windows.pane import Pane, body_to_follow
from viewer.windows.recording import Recording, record
from viewer.windows.selection import ScenarioOrName, Selection
from viewer.windows.watch_window import WatchWindow


@checked
@noting_inputs
def watch(
    what: Watchable,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    generation: int | None = None,
    against: AgentLike | None = None,
    scenario: ScenarioOrName | None = None,
    settings: Overrides | None = None,
    blind: bool = False,
    follow: int | str | None = None,
    size: tuple[int, int] = SIZE,
    speed: float = 1.0,
    tick: int | None = None,
    until: int | None = None,
    inline: bool | None = None,
    beside: Watchable | None = None,
    changes: str | Path | None = None,
) -> Outcome:
    """Show a run's champions, an agent, or a preset with its bundled champions. For an ecology, show its living world.

    `out` is an .mp4, .gif or .png file to write. Without it a window opens, unless `inline` is true, as it is by
    default in a notebook. `seed` is the seed of one episode, as in `Score.seeds`. `against`, `scenario`, `settings` and
    `blind` are the same as for `score`. `follow` is the role or the number of the body whose senses and decisions are
    shown, or "none". `tick` and `until` are the first and last ticks to show.

    `beside` is a second run, agent or preset to show alongside, with the same seed and all the same options except
    `generation`. `changes` is a file of changes that you saved from the window. They are replayed in the first game,
    and the file's seed becomes the default.
    """
    recording = Recording(None if out is None else Path(out), size, speed, tick, until)
    saved_seed, saved = (0, []) if changes is None else read_changes(Path(changes))
    first_seed = episode_seed(saved_seed if seed is None else seed)
    select = partial(Selection, against=against, scenario=scenario, settings=settings)
    selections = [select(what, generation=generation), *([] if beside is None else [select(beside)])]
    for each in selections:
        body_to_follow(each, each.scenario.match, follow)  # refused before a window opens
    in_window = recording.out is None and not (in_notebook() if inline is None else inline)
    narrator = Narrator(at_once=not in_window)

    def start() -> list[Pane]:
        given = zip(selections, (saved, []), strict=False)
        return [Pane.of(each, narrator, first_seed, follow, blind, its) for each, its in given]

    if in_window:
        title = " beside ".join(each.title for each in selections)
        with open_window(f"gridvision: {title}", size):
            pygame.key.set_repeat(400, 40)
            window = loaded(title, lambda: WatchWindow(start(), narrator, recording, onward=seed is None))
            with closing(window):
                run_window(window)
        return Outcome.of(window.playback.replays[: len(selections)])
    panes = start()
    replays, frame = [pane.replay for pane in panes], FrameRenderer([pane.screen for pane in panes])
    if recording.out:
        return Outcome.of(replays, record(replays, frame, recording, recording.out), recording.out)
    with tempfile.TemporaryDirectory() as folder:
        movie = Path(folder, "game.mp4")
        return Outcome.of(replays, record(replays, frame, recording, movie), movie=movie.read_bytes())
