"""One game, a tick at a time or many episodes at once: the plain front of the episode loop."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NoReturn

import numpy as np

from gridvision import episodes
from gridvision.blame import blame, blame_compiler, blame_return, is_ours, where
from gridvision.contract import Act, Controller
from gridvision.episodes import OUTCOME_SIZE, STEPS, TICKS, Cast, NotANumberError
from gridvision.errors import PluginError
from gridvision.kernels import Record, address, kernel, plain
from gridvision.mind import Panel
from gridvision.scene import MAX_FACTS
from gridvision.sight.eye import HEIGHT, WIDTH, View, look_from
from gridvision.sight.picture import Channel, draw_channel
from gridvision.stage import Stage
from gridvision.world import Facts, World


@kernel
def _follow_orders(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    action.forward, action.strafe, action.turn, action.shoot = memory[0], memory[1], memory[2], memory[3]


# Plays a role from outside the engine, by a person or a learning library: see `Game.order`.
PUPPET = Controller(_follow_orders, memory=4)


def name_facts(world: World, outcomes: np.ndarray) -> Facts:
    """Give the columns of some outcomes their names."""
    return {name: outcomes[..., slot] for name, slot in _slots(world.facts).items()}


@cache
def _slots(facts: type[IntEnum]) -> dict[str, int]:
    return {fact.name.lower(): fact.value for fact in facts} | {"ticks": TICKS, "steps": STEPS}


def read_only(array: np.ndarray) -> np.ndarray:
    locked = array.view()
    locked.flags.writeable = False
    return locked


def guarded(act: Act) -> Act:
    """Hold a user's `act` to the contract in plain Python, as compiling it does."""
    if is_ours(act):
        return act

    def checked(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
        if act(read_only(params), memory, view, action) is not None:  # type: ignore[func-returns-value]
            raise blame_return(act)

    return checked


class Game:
    """A stage and a controller for each role. One thread may play any number of episodes in it."""

    def __init__(self, stage: Stage, controllers: Sequence[Controller], blind: Sequence[int] = ()) -> None:
        """`blind` lists the sides that see nothing."""
        self.stage = stage
        self.world = stage.world
        self.controllers = tuple(controllers)
        self.scene, self._view = stage.new_scene()
        self.scene.bodies["blind"] = np.isin(self.scene.bodies["side"], blind)
        self._players = (np.zeros(0), np.zeros(0))
        self._seed = 0
        first, last = self.controllers[0], self.controllers[-1]
        self.memory = np.zeros((len(self.scene.bodies), max(first.memory, last.memory)))
        sizes = (first.memory, last.memory)
        checked = (guarded(first.act), guarded(last.act))
        self._plain = Cast(*self.world.law, checked, sizes, self.memory, len(self.controllers))
        acts = (self._act_address(first), self._act_address(last))
        self.compiled = None not in acts and address(self.world.law.reset, self.scene) is not None
        self._cast = self._plain
        if self.compiled:
            reset, advance = (address(function, self.scene) for function in self.world.law)
            self._cast = self._plain._replace(reset=reset, advance=advance, acts=acts)

    def play(self, params: Sequence[np.ndarray], picks: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Return an outcome for each seed, played by rows `picks[episode]` of each role's params."""
        outcomes = np.zeros((len(seeds), OUTCOME_SIZE))
        pairs = picks.take((0, -1), axis=1).astype(np.int64, copy=False)
        seeds = np.require(seeds, np.uint64, ["C", "A", "W"])
        try:
            self._run(episodes.play_batch, self.scene, self._view, (params[0], params[-1]), pairs, seeds, outcomes)
        except Exception as error:
            failed = int(np.argmin(outcomes[:, TICKS] > 0))
            self._players = (params[0][pairs[failed, 0]], params[-1][pairs[failed, 1]])
            self._seed = int(seeds[failed])
            self._explain(error)
        return outcomes

    def begin(self, params: Sequence[np.ndarray], seed: int) -> None:
        """Start an episode, with one row of params for each role."""
        self._players, self._seed = (params[0], params[-1]), seed
        self._run(episodes.begin, self.scene, np.uint64(seed))

    def step(self, *, think: bool = True, advance: bool = True) -> None:
        """Play a tick. Between its halves, `view` and `mind` show what each choice was made from."""
        try:
            self._run(episodes.step, self.scene, self._view, self._players, think, advance)
        except Exception as error:
            self._explain(error)

    def order(self, body: int, forward: float, strafe: float, turn: float, shoot: float) -> None:
        """Tell a body that is played by `PUPPET` what to do whenever it thinks."""
        self.memory[body, :4] = forward, strafe, turn, shoot

    def set(self, setting: str, value: float) -> None:
        """Change a setting that the kernels read afresh on each tick, such as the world's difficulty."""
        self.scene.rules.view(self.world.layout())[setting] = value

    @property
    def over(self) -> bool:
        return bool(self.scene.status.over)

    @property
    def facts(self) -> Facts:
        """The facts so far, as those of one episode."""
        status, outcome = self.scene.status, np.zeros((1, OUTCOME_SIZE))
        outcome[0, :MAX_FACTS], outcome[0, TICKS], outcome[0, STEPS] = status.facts, status.tick, status.steps
        return name_facts(self.world, outcome)

    def view(self, body: int) -> View:
        """Return what a body sees now, to pass to the senses. It holds until the next view or step."""
        look_from(self._view.eye, body)
        return self._view

    def picture(self, body: int, *, colour: bool = True) -> np.ndarray:
        """Draw a body's first-person frame: (240, 320, 3) bytes in colour, (240, 320) in grey."""
        channels = (Channel.RED, Channel.GREEN, Channel.BLUE) if colour else (Channel.GREY,)
        pixels = np.empty((len(channels), HEIGHT, WIDTH), np.uint8)
        for channel, plane in zip(channels, pixels, strict=True):
            draw_channel(self.view(body), channel.value, plane)
        return np.stack(list(pixels), axis=-1) if colour else pixels[0]

    def mind(self, body: int) -> Sequence[Panel]:
        """Describe what a body's controller did when it last thought."""
        side = int(self.scene.bodies[body].side)
        controller = self.controllers[side] if side < len(self.controllers) else None
        if controller is None or controller.mind is None:
            return ()
        try:
            return controller.mind(self._players[side], self.memory[body, : controller.memory].copy())
        except Exception as error:
            raise blame(error, where(controller.mind)) from error

    def _run(self, loop: Callable[..., None], *arguments: Any) -> None:
        if self.compiled:
            loop(self._cast, *arguments)
        else:
            with np.errstate(all="ignore"):  # as in compiled code, only an action that is not finite is an error
                plain(loop)(self._cast, *arguments)

    def _act_address(self, controller: Controller) -> int | None:
        params = np.zeros(0) if is_ours(controller.act) else read_only(np.zeros(0))
        try:
            return address(controller.act, params, np.zeros(0), self._view, self.scene.actions[0])
        except Exception as error:
            raise blame_compiler(error, controller.act) from error

    def _explain(self, error: Exception) -> NoReturn:
        """Raise a controller's failure as a message that names its line."""
        body, tick = int(self._view.eye.body), int(self.scene.status.tick)
        act, action = self.controllers[self.scene.bodies[body].side].act, self.scene.actions[body]
        if isinstance(error, NotANumberError):
            values = {name: float(action[name]) for name in ("forward", "strafe", "turn", "shoot")}
            name = max(values, key=lambda name: (not np.isfinite(values[name]), abs(values[name])))
            place = where(act, rf"\.{name}\b.*(?<![=!<>])=(?!=)")
            raise PluginError(
                f"{place}: set action.{name} to {values[name]} on tick {tick}. "
                "An action must be made of finite numbers."
            ) from None
        if plain(act) is not act:
            error = self._fail_in_plain_python(tick) or error
        raise blame(error, where(act)) from error

    def _fail_in_plain_python(self, tick: int) -> Exception | None:
        """Compiled code leaves no traceback, so play the episode again, and its last choices uncompiled."""
        first, last = (
            each.act if is_ours(each.act) else guarded(plain(each.act))
            for each in (self.controllers[0], self.controllers[-1])
        )
        cast = self._plain._replace(acts=(first, last))
        try:
            self.begin(self._players, self._seed)
            while self.scene.status.tick < tick and not self.over:
                self._run(episodes.step, self.scene, self._view, self._players, True, True)
            with np.errstate(all="ignore"):
                plain(episodes.step)(cast, self.scene, self._view, self._players, True, False)
        except Exception as error:
            return error
        return None
