"""Hold a controller to the contract, by short games in every world."""

from typing import NoReturn

import numpy as np

from evolution.algorithms.operators import random_genomes
from gridvision import Controller, Design
from gridvision.engine.contracts import guarded, python_arithmetic
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.engine.view_guard import SealedView, refuse_peeking
from gridvision.errors import GridvisionError, PluginError
from gridvision.jit.kernels import plain, plain_throughout
from gridvision.plugin_errors import as_plugin_error, plugin_error, where
from gridvision.worlds import WORLDS
from scenarios.storage.loading import load_scenario

TICKS, N_GENOMES, SEED = 60, 3, 1
ROUNDING = 1e-9  # NumPy and numba may add and round in different orders
CURE = "Keep whatever changes in memory, not in globals, and take chance from gridvision.noise(view)."

Candidate = Controller | Design | type[Design]


def check_controller(candidate: Candidate, name: str) -> str:
    """Describe a controller that keeps the contract. A breach is raised, with the line and the world."""
    lines = [f"{name}: a controller that keeps the contract"]
    for kind in WORLDS:
        level = load_scenario(kind, {"world.ticks": TICKS}).levels[0]
        try:
            lines.append(f"{kind}: {_Audit(level, _build(candidate, level, name)).run()}")
        except GridvisionError as error:
            raise PluginError(f"{error}\nThis was in the {kind} world.") from error
    return "\n".join([*lines, "Its games repeat, no state leaks, its actions are finite and its params are untouched."])


def _build(candidate: Candidate, level: Level, name: str) -> Controller:
    with as_plugin_error(name):
        design = candidate() if isinstance(candidate, type) else candidate
        controller = design if isinstance(design, Controller) else design.build(level.specs[0])
    if not isinstance(controller, Controller):
        raise PluginError(f"{name}: build must return a gridvision.Controller.")
    return controller


class _Audit:
    """A controller playing every role of one world, with random genes."""

    def __init__(self, level: Level, controller: Controller) -> None:
        self.controller = controller
        self.game = Game(level, [controller] * len(level.specs))
        self.is_compiled = plain(controller.act) is not controller.act
        self.exact = True  # whether the second opinions have all agreed to the bit

    def run(self) -> str:
        refuse_peeking(self.controller.act)
        params = self._decode()
        first = [self._play(row) for row in params]
        for row, actions in zip(params, first, strict=True):
            if not np.array_equal(self._play(row), actions):
                self._refuse("played another game from the same genes and seed.")
        self._play(params[0], ask_twice=True)
        if not self.is_compiled:
            speed = "plain Python, which @gridvision.compiled would speed up"
        else:
            speed = "compiled, and the same in plain Python" + ("" if self.exact else " but for rounding")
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
        while not game.over:
            bodies, memory = game.state.bodies.copy(), game.memory.copy() if ask_twice else game.memory
            thinkers = np.flatnonzero(bodies["thinks"]).tolist()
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
                self._refuse(f"chose differently {how}, from one memory and view, on tick {game.state.status.tick}.")
            game.mind(body)
        game.state.bodies["rng_state"] = rng_state

    def _refuse(self, breach: str) -> NoReturn:
        raise PluginError(f"{where(self.controller.act)}: {breach} {CURE}")


def _alike(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.allclose(one, other, ROUNDING, ROUNDING, equal_nan=True)
