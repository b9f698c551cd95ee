"""Hold a controller to the contract, by short games in its own world, or else in every built-in one."""

from collections.abc import Iterator, Sequence
from typing import NoReturn

import numpy as np

from evolution.algorithms.operators import random_genomes
from gridvision import Controller, Design, Spec
from gridvision.engine.contracts import guarded, python_arithmetic
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.engine.view_guard import SealedView, refuse_peeking
from gridvision.errors import GridvisionError, PluginError
from gridvision.jit.kernels import plain, plain_throughout
from gridvision.plugin_errors import as_plugin_error, plugin_error, where
from gridvision.worlds import WORLDS
from scenarios.checks.worlds import flail
from scenarios.config.scenario import Scenario
from scenarios.storage.loading import load_scenario
from scenarios.storage.programmed import role_in_name

TICKS, N_GENOMES, SEED = 60, 3, 1
ROUNDING = 1e-9  # NumPy and numba may add and round in different orders
CURE = "Keep whatever changes in memory, not in globals, and draw random numbers from gridvision.noise(view)."

Candidate = Controller | Design | type[Design]


def check_controller(candidate: Candidate, name: str, homes: Sequence[Scenario] = (), player: str = "") -> str:
    """Describe a controller that keeps the contract. A breach is raised, with the line and the world.

    If it has `homes` of the user's own it plays in those, in the role that `player` names: see `role_in_name`.
    """
    lines = _in_own_worlds(candidate, name, homes, player) if homes else _in_built_in_worlds(candidate, name)
    kept = "Its games repeat, no state leaks, its actions are finite and its params are untouched."
    return "\n".join([f"{name}: a controller that keeps the contract", *lines, kept])


def _in_built_in_worlds(candidate: Candidate, name: str) -> Iterator[str]:
    for kind in WORLDS:
        level = load_scenario(kind, {"world.ticks": TICKS}).levels[0]
        try:
            yield f"{kind}: {_Audit(level, _build(candidate, level.specs[0], name), level.world.roles).run()}"
        except GridvisionError as error:
            raise PluginError(f"{error}\nThis was in the {kind} world.") from error


def _in_own_worlds(candidate: Candidate, name: str, homes: Sequence[Scenario], player: str) -> list[str]:
    """Roles differ in their senses and actions, so unless it names one, it need only be able to play any one."""
    lines, breaches = [], []
    for level in (home.levels[0] for home in homes):
        world, own = level.world, role_in_name(level.world, *player.split("/", 1))
        for role in [own] if own else world.roles:
            place = f"{role} in the {world.kind} world"
            try:
                controller = _build(candidate, world.spec_of(role), name)
                lines.append(f"as {place}: {_Audit(level, controller, [role]).run()}")
            except GridvisionError as error:
                breaches.append(PluginError(f"{error}\nThis was as {place}."))
                lines.append(f"Note: it cannot play {place}. {error}")
    if len(breaches) == len(lines):
        raise breaches[0]
    return lines


def _build(candidate: Candidate, spec: Spec, name: str) -> Controller:
    with as_plugin_error(name):
        design = candidate() if isinstance(candidate, type) else candidate
        controller = design if isinstance(design, Controller) else design.build(spec)
    if not isinstance(controller, Controller):
        raise PluginError(f"{name}: build must return a gridvision.Controller.")
    return controller


class _Audit:
    """A controller playing some roles of one world, with random genes. Random players take the others."""

    def __init__(self, level: Level, controller: Controller, roles: Sequence[str]) -> None:
        self.controller = controller
        self.game = Game(level, [controller if role in roles else Controller(flail) for role in level.world.roles])
        self.bodies = [body for role in roles for body in level.world.bodies_of(role)]
        self.is_compiled = plain(controller.act) is not controller.act
        self.exact = True  # whether the second opinions have all agreed to the bit

    def run(self) -> str:
        refuse_peeking(self.controller.act)
        params = self._decode()
        first = [self._play(row) for row in params]
        for row, actions in zip(params, first, strict=True):
            if not np.array_equal(self._play(row), actions):
                self._refuse("played a different game from the same genes and seed.")
        self._play(params[0], ask_twice=True)
        if not self.is_compiled:
            speed = "plain Python, which @gridvision.compiled would speed up"
        else:
            speed = "compiled, and the same in plain Python" + ("" if self.exact else " apart from rounding")
        idle = "" if any(actions.any() for actions in first) else "; it never acted"
        return f"{self.controller.genome or 'no genes'}; memory of {self.controller.memory}; {speed}{idle}"

    def _decode(self) -> np.ndarray:
        """Workers decode batches of any size, so a genome's params must not depend on its neighbours."""
        controller, genome = self.controller, self.controller.genome
        genes = random_genomes(genome, N_GENOMES, np.random.default_rng(SEED)) if genome else None
        try:
            together = controller.params(genes).copy()
            alone = controller.params() if genes is None else np.vstack([controller.params(row) for row in genes])
        except Exception as error:
            raise plugin_error(error, where(controller.decode)) from error
        if not _alike(together, alone):
            raise PluginError(f"{where(controller.decode)}: decode must make each row from that row's genes alone.")
        return together

    def _play(self, params: np.ndarray, ask_twice: bool = False) -> np.ndarray:
        """Return every action of an episode."""
        game, actions = self.game, []
        game.begin([params] * len(game.controllers), SEED)
        while not game.over and game.state.status.tick < TICKS:
            bodies, memory = game.state.bodies.copy(), game.memory.copy() if ask_twice else game.memory
            thinkers = [body for body in self.bodies if bodies["thinks"][body]]
            game.step(advance=False)
            actions.append(game.state.actions[thinkers].view(np.float64))
            if ask_twice:
                self._ask_again(params, thinkers, bodies, memory)
            game.step(think=False)
        return np.concatenate(actions)

    def _ask_again(self, params: np.ndarray, thinkers: list[int], bodies: np.ndarray, memory: np.ndarray) -> None:
        """From the same memory and view, plain Python must choose what was just chosen."""
        game, act = self.game, self.controller.act
        in_plain_python, rng_state = guarded(plain_throughout(act)), game.state.bodies["rng_state"].copy()
        game.state.bodies["rng_state"] = bodies["rng_state"]
        for name in ("decided_x", "decided_y", "moved_x", "moved_y"):  # the engine sets these as a body decides
            bodies[name] = game.state.bodies[name]
        if not np.array_equal(game.state.bodies, bodies):
            raise PluginError(f"{where(act)}: changed the world through its view. Only pass the view to the senses.")
        for body in thinkers:
            again = np.zeros(1, game.state.actions.dtype)
            try:
                with python_arithmetic():
                    in_plain_python(params, memory[body], SealedView(*game.view(body)), again[0])
            except Exception as error:
                raise plugin_error(error, where(act)) from error
            one = np.append(game.state.actions[[body]].view(np.float64), game.memory[body])
            other = np.append(again.view(np.float64), memory[body])
            exact = one.tobytes() == other.tobytes() or np.array_equal(one, other, equal_nan=True)
            self.exact &= exact
            if not (exact or _alike(one, other)):
                how = "compiled and in plain Python" if self.is_compiled else "when asked twice"
                self._refuse(
                    f"chose differently {how}, from the same memory and view, on tick {game.state.status.tick}."
                )
            game.mind(body)
        game.state.bodies["rng_state"] = rng_state

    def _refuse(self, breach: str) -> NoReturn:
        raise PluginError(f"{where(self.controller.act)}: {breach} {CURE}")


def _alike(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.allclose(one, other, ROUNDING, ROUNDING, equal_nan=True)
