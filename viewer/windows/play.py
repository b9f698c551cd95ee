"""A person takes a role, and their results are kept beside those of the agent whose seat they took."""

import getpass
import json
import logging
import secrets
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from gridvision.errors import GridvisionError
from gridvision.files import without_folders
from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import Overrides
from scenarios.storage.columns import with_facts
from scenarios.storage.finding import Watchable
from scenarios.storage.outputs import noting_inputs
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.scoreboard import in_words
from viewer.drawing.screen import Screen
from viewer.replay import Replay
from viewer.theme import SIZE
from viewer.titles import title_of
from viewer.windows.display import open_window
from viewer.windows.event_loop import loaded, run_window
from viewer.windows.play_window import PlayWindow
from viewer.windows.recording import Recording, record
from viewer.windows.results_csv import append_result, check_results
from viewer.windows.selection import Selection

log = logging.getLogger("gridvision")


@checked
@noting_inputs
def play(
    what: Watchable,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    settings: Overrides | None = None,
    player: str | None = None,
    results: str | Path = "results.csv",
    senses_only: bool = False,
    size: tuple[int, int] = SIZE,
    speed: float = 1.0,
) -> list[dict[str, object]]:
    """Play the game yourself, in a window. Return the row that each finished game added to the `results` file.

    The seed is random unless you give one, and each new game uses the next seed. With `senses_only`, you see only what
    an agent would. `out` is a video file for the last game played. If there is no display, the video shows the agent
    playing your role instead, and no result is saved.
    """
    recording, results = Recording(None if out is None else Path(out), size, speed), Path(results)
    seed = episode_seed(secrets.randbelow(1_000_000) if seed is None else seed)
    selection = Selection(what, settings=settings)
    scenario, role = selection.scenario, _seat(selection)
    body = scenario.world.bodies_of(role)[0]
    rows: list[dict[str, object]] = []

    def new_screen() -> Screen:
        screen = Screen(body, mind=False, senses_only=senses_only)
        screen.title, screen.caption = selection.title, selection.caption
        return screen

    def finish(game: Replay) -> tuple[str, ...]:
        rival = Replay(scenario, game.seed)
        rival.seek(2**62)
        yours, its = game.results(role), rival.results(role)
        row = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "player": player or _user_name(),
            "game": title_of(what) if isinstance(what, str | Path) else scenario.name,
            "settings": without_folders(json.dumps(settings, default=str, ensure_ascii=False)) if settings else "",
            "role": role,
            "view": "senses" if senses_only else "sight" if game.fair_play else "all",
            "speed": speed,
            "seed": game.seed,
            "ticks": game.now.tick,
        }
        theirs = {"agent": scenario.roles[role].controller} | {f"agent_{name}": value for name, value in its.items()}
        rows.append(with_facts(row, yours, later={"format", *theirs}) | theirs)
        try:
            append_result(results, rows[-1])
        except (GridvisionError, OSError) as error:
            raise GridvisionError(f"{error} The game that was not saved: {json.dumps(rows[-1])}") from None
        you, agent = (in_words(each.chief_results(role)) for each in (game, rival))
        return _verdict(game, role), f"You: {you}", f"The agent, on the same seed: {agent}"

    def new_window() -> PlayWindow:
        return PlayWindow(Replay(scenario, seed, puppet=role), new_screen(), speed, finish)

    with ExitStack() as stack:
        try:
            stack.enter_context(open_window(f"gridvision: {selection.title}", size))
        except GridvisionError:
            if recording.out is None:
                raise GridvisionError(
                    "there is no display to open a window on, and you need one to play. Run this on a computer with "
                    "a desktop. Here you can still record the agents' game, with watch and --out game.gif."
                ) from None
            log.warning("There is no display, so nobody can play. %s shows an agent as the %s.", recording.out, role)
            game = Replay(scenario, seed)
        else:
            check_results(results)
            window = loaded(selection.title, new_window)
            run_window(window)
            game = window.last_played
    if recording.out:
        whole = Recording(size=size, stop=game.furthest if game.puppet else None)
        record([game], FrameRenderer([new_screen()]), whole, recording.out)
    return rows


def _seat(selection: Selection) -> str:
    """The last role that has a single body. An agent that was named keeps its own, if there is another.

    In a world that has no such role, the person plays the first body of the last one.
    """
    scenario, roles = selection.scenario, selection.scenario.world.roles
    free = [role for role in roles if role != selection.role] or roles
    lone = [role for role in roles if len(scenario.world.bodies_of(role)) == 1]
    seats = [role for role in free if role in lone] if lone else free
    if not seats:
        raise GridvisionError(
            f"a person can play only one body, so cannot be the {free[0]} against this {selection.role}. "
            f"Name an agent that plays the {free[0]}, a run or a preset."
        )
    return seats[-1]


def _verdict(game: Replay, role: str) -> str:
    rates = {each: game.results(each).get("win_rate", -1) for each in game.world.roles}
    if winners := [each for each in rates if rates[each] == 1]:
        return "You won" if role in winners else f"You lost: the {' and the '.join(winners)} won"
    return {0: "You lost", 0.5: "A draw: nobody won"}.get(rates[role], "Game over")


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "player"
