"""Work every window with real key and mouse events, check what it does, and keep a picture of each step.

Commands run in this process, so that a tour can ask where a button is and what has become of the game.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygame
from desktop import Desktop, Pixel, desktop

import scenarios
from gridvision import Mark
from gridvision_cli.entry import app
from viewer.changes import Cell
from viewer.replay import Replay
from viewer.windows import chooser, event_loop, play, slideshow, watch
from viewer.windows.watch_window import WatchWindow

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
GAMES = {name: name for name in ("arena", "room", "xpilot")}
GAMES |= {name: str(EXAMPLES / f"{name}.toml") for name in ("forage", "squad")}
SETTLE = 3  # frames for which a tour waits at each `yield`

Steps = Iterator[None]


class Tour:
    """Each public method is a script for one command. It acts between frames, and yields to let the window answer."""

    window: WatchWindow

    def __init__(self, screen: Desktop, name: str) -> None:
        self.screen, self.name = screen, name

    def through(self, steps: Callable[[], Steps], *words: str) -> None:
        def frames() -> Iterator[bool]:
            self.screen.point((2, 2))
            yield from [True] * SETTLE
            for _ in steps():
                yield from [True] * SETTLE
            self.screen.press("Escape")

        def serve(window: WatchWindow, *rate: float) -> None:
            self.window = window
            event_loop.run_window(window, *rate)

        def flip() -> None:
            show()
            next(script, None)

        script, show = frames(), pygame.display.flip
        size = ["--size", "x".join(map(str, self.screen.size))] * (words[0] in ("watch", "play"))
        with (
            patch.object(pygame.display, "flip", flip),
            patch.object(watch, "run_window", serve),
            patch.object(play, "run_window", serve),
            patch.object(chooser, "run_window", serve),
            patch.object(slideshow, "run_window", serve),
        ):
            app([*words, *size], standalone_mode=False)
        assert next(script, None) is None, "The window closed before the tour had ended."

    def keys(self) -> Steps:
        self._photograph("opened")
        self.screen.press("question")
        yield
        self._photograph("keys")
        self.screen.press("Escape")
        yield

    def what_if(self) -> Steps:
        """Make one change of each kind, two ticks apart; try some that cannot be; then save, and undo them all."""
        window, screen = self.window, self.screen
        yield from self._narrated()
        yield from self.keys()
        screen.click(self._control("What if?"))
        yield
        if parts := [name for name in window.widgets.controls if name[0].islower() and "scroll" not in name]:
            yield from self._change("switch", lambda: screen.click(self._control(parts[0])))
        yield from self._change("move", lambda: screen.drag(self._body(), self._pixel(self._free_cell())))
        cell = self._free_cell()
        yield from self._change("walls", lambda: (screen.press("w"), screen.click(self._pixel(cell))))
        screen.press("m")
        yield from self._refused("inside a wall", lambda: screen.drag(self._body(), self._pixel(cell)))
        yield from self._refused("on a body", lambda: (screen.press("w"), screen.click(self._body())))
        yield from self._change("walls", lambda: (screen.press("x"), screen.click(self._pixel(cell))))
        if fence := self._round_a_start():
            yield from self._refused("sealed off", lambda: (screen.press("w"), screen.drag(*fence)))
        yield from self._change("blindfold", lambda: screen.click(self._control("Blindfold")))
        screen.click(self._control("World"))
        yield
        grip = next(each.area for name, each in window.widgets.controls.items() if each.slides and "scroll" not in name)
        yield from self._change("setting", lambda: screen.drag(grip.center, (grip.left + 0.4 * grip.width, grip.top)))
        screen.press("o", "s")
        yield
        self._photograph("compared")
        yield from self._saved_and_undone()

    def beside(self) -> Steps:
        yield from self._narrated()
        self.screen.click(self.window.frame.layout.timeline.move(-self.screen.size[0] // 3, 0).center)
        yield
        one, other = self.window.playback.replays
        assert one.seed == other.seed
        assert one.now.tick == other.now.tick > 0 or one.now.over or other.now.over
        yield from self._narrated()
        self._photograph("beside")
        self.screen.press("c")
        yield
        while not all(panel.follower.rated[1] for panel in self.window.curves.values()):
            yield
        yield
        self._photograph("beside-curves")

    def choosing(self) -> Steps:
        yield from self.keys()
        self.screen.press("Down", "b")
        yield
        self.screen.click(self._control("runs/arena"))
        yield
        assert [pane.selection.title for pane in self.window.panes] == ["arena", "runs/arena"]
        self._photograph("chosen")
        self.screen.press("Escape")
        yield
        assert isinstance(self.window, chooser.Chooser)

    def _saved_and_undone(self) -> Steps:
        changed, folder = self.window.replay, max(Path().glob("what-if-*"), key=lambda each: each.stat().st_mtime)
        again = [str(folder / "original" / "scenario.toml"), "--changes", str(folder / "changes.json")]
        with patch.object(watch, "record", wraps=watch.record) as record:
            app(["watch", *again, "--out", "end.png", "--tick", "999999"], standalone_mode=False)
        while self.window.pane.what_if.can_undo:
            self.screen.press("z")
            yield
        self._photograph("undone")
        original = Replay(changed.original, changed.seed)
        for replay in (changed, original, self.window.replay):
            replay.seek(2**62)
        (played,), *_ = record.call_args.args
        assert played.now.heap.tobytes() == changed.now.heap.tobytes() != original.now.heap.tobytes()
        assert self.window.replay.now.heap.tobytes() == original.now.heap.tobytes()

    def _change(self, kind: str, act: Callable[[], object]) -> Steps:
        before = self.window.replay
        act()
        yield
        after = self.window.replay
        assert after is not before and after.changes[-1].kind == kind, self.window.what_if.message
        self._photograph(f"{len(before.changes) + 1}-{kind}")
        self.screen.press("Right", "Right")
        yield

    def _refused(self, reason: str, act: Callable[[], object]) -> Steps:
        before = self.window.replay
        act()
        yield
        assert self.window.replay is before and reason in self.window.what_if.message, self.window.what_if.message
        self._photograph(f"refused-{reason.replace(' ', '-')}")

    def _narrated(self) -> Steps:
        self.window.narrator.work(np.inf)
        yield

    def _photograph(self, step: str) -> None:
        self.screen.photograph(f"{self.name}-{step}")

    def _control(self, label: str) -> Pixel:
        return self.window.widgets.controls[label].area.center

    def _pixel(self, cell: Cell) -> Pixel:
        return self.window.screen.top_down.camera.rect_of(cell).center

    def _body(self) -> Pixel:
        replay, screen = self.window.replay, self.window.screen
        return screen.top_down.camera.to_screen(replay.now.places[screen.shown(replay)]).tolist()

    def _free_cell(self) -> Cell:
        """The open cell that is furthest from any body or wall."""
        replay = self.window.replay
        cells, walls = (np.argwhere(each.T) for each in (replay.level.map.marks == Mark.OPEN, replay.level.map.walls))
        taken = np.concatenate([replay.now.places - 0.5, walls])
        x, y = cells[np.hypot(*(cells[:, np.newaxis] - taken).T).min(axis=0).argmax()].tolist()
        return x, y

    def _round_a_start(self) -> list[Pixel]:
        """The corners of a fence round the smallest start zone, if the map marks any."""
        grid = self.window.replay.level.map
        zones = [np.argwhere(mark == grid.marks.T) for mark in set(np.unique(grid.marks)) - {Mark.OPEN, Mark.WALL}]
        if not zones:
            return []
        zone = min(zones, key=len)
        (left, top), (right, bottom) = zone.min(axis=0) - 1, zone.max(axis=0) + 1
        return [self._pixel(each) for each in ((left, top), (right, top), (right, bottom), (left, bottom), (left, top))]


def tour_of_a_game(screen: Desktop, name: str, short: bool) -> None:
    tour, run = Tour(screen, name), Path("runs", name)
    if not run.exists():
        scenarios.evolve(GAMES[name], run, seed=1, generations=3, settings={"evolution.population": 8}, workers=1)
    game = GAMES[name] if name in scenarios.presets() else str(run)
    tour.through(tour.what_if, "watch", game, "--tick", "10")
    if short:
        return
    tour.through(tour.beside, "watch", f"{run}@0", "--beside", game, "--tick", "0")
    tour = Tour(screen, f"{name}-play")
    tour.through(tour.keys, "play", game, "--seed", "0")


def tour_of_the_rest(screen: Desktop) -> None:
    tour = Tour(screen, "chooser")
    tour.through(tour.choosing, "watch")
    for words in (["trail", "arena"], ["course", "arena/avatar"]):
        tour = Tour(screen, words[0])
        tour.through(tour.keys, *words)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/windows"), help="the folder for the pictures")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--sizes", nargs="+", default=["1280x720", "800x600"])
    parser.add_argument("--short", action="store_true", help="work only the what-if panel")
    options = parser.parse_args(arguments)
    pictures = options.out.resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for size in options.sizes:
            with desktop(size, pictures) as screen:
                for name in options.games:
                    tour_of_a_game(screen, name, options.short)
                    print(f"{name} at {size}: every step did what it should.", flush=True)
                if "arena" in options.games and not options.short:
                    tour_of_the_rest(screen)


if __name__ == "__main__":
    main()
