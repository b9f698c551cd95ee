"""One game, a tick at a time or many episodes at once: the plain front of the episode loop."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NoReturn

import numpy as np

from gridvision.controller import Controller
from gridvision.engine import episodes
from gridvision.engine.behaviour import note_contact, note_decision, note_moves, note_sighting
from gridvision.engine.contracts import LineWatch, action_error, guarded, guarded_world, python_arithmetic, read_only
from gridvision.engine.episodes import Callbacks, NotANumberError
from gridvision.engine.inspection import inspect_state
from gridvision.engine.level import Level
from gridvision.errors import PluginError
from gridvision.jit.intrinsics import as_row
from gridvision.jit.kernels import address, handle, kernel, plain, plain_throughout
from gridvision.jit.records import Record, aligned_zeros
from gridvision.jit.references import unpack
from gridvision.mind import Panel
from gridvision.physics.state import MAX_ACTIONS, NOBODY, WorldState
from gridvision.plugin_errors import as_plugin_error, compile_error, plugin_error, where
from gridvision.sight.eye import HEIGHT, WIDTH, View, look_from
from gridvision.sight.octagon import see_octagon, see_octagon_at_scale
from gridvision.sight.picture import Channel, draw_channel
from gridvision.sight.retina import see_rays
from gridvision.sight.spatial_index import FEW
from gridvision.world import Facts


@kernel
def _follow_orders(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    values = as_row(action)
    for slot in range(len(values)):
        values[slot] = memory[slot]


# Plays a role from outside the engine, as a learning library does: see `Game.order`.
EXTERNAL = Controller(_follow_orders, memory=MAX_ACTIONS)


class Game:
    """A level and a controller for each role. One thread may play any number of episodes in it.

    Each half of a tick, the controllers' and the world's, runs compiled if all of its functions are.
    """

    def __init__(
        self, level: Level, controllers: Sequence[Controller], blind: Sequence[int] = (), plain_world: bool = False
    ) -> None:
        """`blind` lists the roles that see nothing. With `plain_world`, a user's world runs uncompiled."""
        self.level, self.world, self.controllers = level, level.world, tuple(controllers)
        self.storage = storage = level.new_storage()
        self.state = unpack(WorldState, storage.world)
        self.state.bodies["blind"] = [role in blind for role in self.state.bodies["role"].tolist()]
        storage.blank[:] = storage.heap
        self.memory = aligned_zeros((len(self.state.bodies), max(each.memory for each in self.controllers)))
        self._view = unpack(View, storage.view)
        self._reset, self._advance = type(self.world).reset, type(self.world).advance
        if plain_world:
            self._reset, self._advance = plain_throughout(self._reset), plain_throughout(self._advance)
        self._notes_contact = False
        self._compile()
        self._params: episodes.Params = ()
        self._picks, self._seed = np.zeros(len(self.controllers), np.int64), 0

    @property
    def compiled(self) -> bool:
        return self._thinks_compiled and self._advances_compiled

    def play(
        self, params: Sequence[np.ndarray], picks: np.ndarray, seeds: np.ndarray, contact: bool = False
    ) -> np.ndarray:
        """Return an outcome for each seed, played by rows `picks[episode]` of each role's params.

        Those are one for each role, or else one for each body that a role plays.
        With `contact`, each ends in one more number, which has a bit for each role that ever had a foe in sight.
        """
        if contact != self._notes_contact:
            self._notes_contact = contact
            self._compile()
        outcomes = np.zeros((len(seeds), self.level.schema.outcome_size + contact))
        picks, seeds = np.require(picks, np.int64, ["C", "A", "W"]), np.require(seeds, np.uint64, ["C", "A", "W"])
        if not self.compiled:
            for outcome, rows, seed in zip(outcomes, picks, seeds.tolist(), strict=True):
                self._begin_with(params, rows, seed)
                while not self.over:
                    self.step()
                outcome[:] = np.append(self._outcome(), self.state.status.seers)[: len(outcome)]
            return outcomes
        try:
            episodes.play_batch(self._fast, *self.storage[:2], tuple(params), picks, seeds, outcomes)
        except Exception as error:
            failed = int(np.argmin(outcomes[:, self._plain.n_facts] > 0))
            self._params, self._picks, self._seed = tuple(params), picks[failed], int(seeds[failed])
            self._explain(error)
        return outcomes

    def begin(self, params: Sequence[np.ndarray], seed: int) -> None:
        """Start an episode, with one row of params for each role."""
        self._begin_with([row[np.newaxis] for row in params], np.zeros(len(params), np.int64), seed)

    def step(self, *, think: bool = True, advance: bool = True) -> None:
        """Play a tick. Between its halves, `view` and `mind` show what each choice was made from."""
        try:
            self._step(think, advance)
        except Exception as error:
            self._explain(error)

    def order(self, body: int, *action: float) -> None:
        """Tell a body that is played by `EXTERNAL` what to do whenever it thinks: the fields of its action."""
        self.memory[body, : len(action)] = action

    def overrule(self, body: int, *action: float) -> None:
        """Between the halves of a tick, replace the action of a body that has just decided."""
        if self.state.bodies[body].thinks:
            values = as_row(self.state.actions[body])
            values[: len(action)], values[len(action) :] = action, 0.0

    def set(self, setting: str, value: float) -> None:
        """Change a setting that the world reads afresh on each tick, such as its difficulty."""
        self.state.settings[setting] = value

    @property
    def over(self) -> bool:
        return bool(self.state.status.over)

    @property
    def tick(self) -> int:
        """How many ticks have been played since it began."""
        return int(self.state.status.tick)

    @property
    def facts(self) -> Facts:
        """The facts so far, as those of one episode."""
        return self.level.schema.name_facts(self._outcome()[np.newaxis])

    def view(self, body: int) -> View:
        """Return what a body sees now, to pass to the senses. It holds until the next view or step."""
        return look_from(self._view, self.storage.view[0], body)

    def picture(self, body: int, *, colour: bool = True) -> np.ndarray:
        """Draw a body's first-person frame: (240, 320, 3) bytes in colour, (240, 320) in grey."""
        channels = (Channel.RED, Channel.GREEN, Channel.BLUE) if colour else (Channel.GREY,)
        pixels = np.empty((len(channels), HEIGHT, WIDTH), np.uint8)
        for channel, plane in zip(channels, pixels, strict=True):
            draw_channel(self.view(body), channel.value, plane)
        return np.stack(list(pixels), axis=-1) if colour else pixels[0]

    def mind(self, body: int) -> Sequence[Panel]:
        """Describe what a body's controller did when it last decided."""
        role = int(self.state.bodies[body].role)
        controller = self.controllers[role] if role < len(self.controllers) else None
        if controller is None or controller.mind is None:
            return ()
        with as_plugin_error(controller.mind):
            return controller.mind(self._params_of(body), self.memory[body, : controller.memory].copy())

    def _params_of(self, body: int) -> np.ndarray:
        role = int(self.state.bodies[body].role)
        return self._params[role][self._picks[body if len(self._picks) > len(self._params) else role]]

    @property
    def _last_tick(self) -> int:
        return int(self.world.max_ticks())

    @property
    def _note_decision(self) -> Any:
        """The least that will do. Either also notes contact."""
        if self.world.behaviour:
            return note_decision
        if any(spec.motion and (spec.motion.reaction or spec.motion.asleep) for spec in self.level.specs):
            return note_sighting
        return 0

    @property
    def _note_contact(self) -> Any:
        is_wanted = self._notes_contact and not self._note_decision and len({*self.world.role_teams()}) > 1
        return note_contact if is_wanted else 0

    @property
    def _action_fields(self) -> list[str]:
        return [field for field in self.level.schema.fields if field.startswith("action.")]

    def _outcome(self) -> np.ndarray:
        status = self.state.status
        return np.concatenate([self.storage.heap[: self._plain.n_facts], (status.tick, status.steps)])

    def _callbacks(self, form: Callable[[Any], Any]) -> Callbacks:
        """Callbacks for the loop as plain Python, with each function in some form."""
        schema, (_, _, heap, blank, footprints) = self.level.schema, self.storage
        return Callbacks(
            reset=guarded_world(form(self._reset), schema.fields),
            advance=guarded_world(form(self._advance), schema.fields),
            inspect=inspect_state if self.world.is_inspected else 0,
            note_decision=self._note_decision,
            note_moves=note_moves if self.world.behaviour else 0,
            note_contact=self._note_contact,
            acts=tuple(guarded(form(each.act)) for each in self.controllers),
            memory_sizes=tuple(each.memory for each in self.controllers),
            memory=self.memory,
            heap=heap,
            blank=blank,
            footprints=footprints,
            n_facts=schema.outcome_size - 2,
            n_kinds=self.level.specs[0].n_kinds,
            max_ticks=self._last_tick,
            action_limits=self.level.action_limits,
        )

    def _compile(self) -> None:
        self._plain = self._callbacks(lambda function: function)
        known, eyes = self.level.schema.addresses, self.storage.view[0]
        sees = [*map(self._kernel_for, eyes)]
        for function, example in self._examples(sees):
            if function not in known:
                known[function] = self._address(function, example)

        def address_of(function: Any) -> int:
            return 0 if plain(function) is function else known[function]

        for eye, see in zip(eyes, sees, strict=True):
            eye.see = handle(see, address_of(see))
        fast = self._by_address(address_of)
        self._thinks_compiled, self._advances_compiled = all(fast.acts), bool(fast.reset and fast.advance)
        self._fast = fast[:]

    def _kernel_for(self, eye: Record) -> Any:
        if not eye.octagon:
            return see_rays
        most = len(self.state.bodies) + len(self.state.missiles) + len(self.state.things)
        return see_octagon if most <= FEW and eye.table_width else see_octagon_at_scale

    def _examples(self, sees: Sequence[Any]) -> list[tuple[Any, tuple[Any, ...]]]:
        """Each compiled function that the loop calls, with arguments like those that it will get."""
        state, view, floats, loop = self.state, self._view, np.zeros(0), self._plain
        examples = [
            *((see, (view, True)) for see in sees),
            *((each.act, (read_only(floats), floats, view, state.actions[0])) for each in self.controllers),
            (loop.inspect, (state, floats, 0)),
            (loop.note_decision, (floats, view, state.actions[0])),
            (loop.note_moves, (floats, floats, state.bodies, 0, 0)),
            (loop.note_contact, (view,)),
            *((function, (state,)) for function in (self._reset, self._advance)),
        ]
        return [(function, example) for function, example in examples if plain(function) is not function]

    def _by_address(self, address_of: Callable[[Any], int]) -> Callbacks:
        """Callbacks for the compiled loop."""
        loop = self._plain
        return loop._replace(
            reset=address_of(self._reset),
            advance=address_of(self._advance),
            inspect=address_of(loop.inspect),
            note_decision=address_of(loop.note_decision),
            note_moves=address_of(loop.note_moves),
            note_contact=address_of(loop.note_contact),
            acts=tuple(address_of(each.act) for each in self.controllers),
        )

    def _address(self, function: Any, example: tuple[Any, ...]) -> int:
        try:
            return address(function, *example) or 0
        except Exception as error:
            is_act = any(function is each.act for each in self.controllers)
            raise compile_error(error, function, self._action_fields if is_act else self.level.schema.fields) from error

    def _begin_with(self, params: Sequence[np.ndarray], picks: np.ndarray, seed: int) -> None:
        self._params, self._picks, self._seed = tuple(params), picks, seed
        try:
            self._begin()
        except Exception as error:
            self._explain(error)

    def _begin(self) -> None:
        self._run(episodes.begin, self._advances_compiled, np.uint64(self._seed))

    def _step(self, think: bool, advance: bool) -> None:
        players = self.storage.view, self._params, self._picks
        if self._thinks_compiled == self._advances_compiled:
            self._run(episodes.step, self._thinks_compiled, *players, think, advance)
        else:
            self._run(episodes.step, self._thinks_compiled, *players, think, False)
            self._run(episodes.step, self._advances_compiled, *players, False, advance)

    def _run(self, loop: Callable[..., None], compiled: bool, *arguments: Any) -> None:
        if compiled:
            loop(self._fast, self.storage.world, *arguments)
        else:
            with python_arithmetic():
                plain(loop)(self._plain, self.storage.world, *arguments)

    def _explain(self, error: Exception) -> NoReturn:
        """Raise a failure of a controller or of the world as a message that names its line, and a generated level."""
        grid, message = self.level.map, self._describe(error)
        raise PluginError(message if grid.seed is None else f"{message}\nThe level was {grid.name}.") from error

    def _describe(self, error: Exception) -> str:
        body, tick = int(self.state.status.acting), int(self.state.status.tick)
        if body != NOBODY:
            act = self.controllers[self.state.bodies[body].role].act
            if isinstance(error, NotANumberError):
                return str(action_error(act, self.state.actions[body], tick))
            again = plain(act) is not act and self._fail_in_plain_python(tick + 1, thinking=True)
            return str(plugin_error(again or error, where(act), self._action_fields))
        again = self._fail_in_plain_python(tick, thinking=False)
        message = plugin_error(again or error, where(self._advance if tick else self._reset), self.level.schema.fields)
        return f"{message}\nThis was on tick {tick} of the episode with seed {self._seed}."

    def _fail_in_plain_python(self, tick: int, thinking: bool) -> Exception | None:
        """Compiled code leaves no traceback, so play the episode again, and the half-tick that failed uncompiled."""
        callbacks, state = self._callbacks(plain_throughout), self.storage.world
        watch = LineWatch(partial(inspect_state, self.state, callbacks.heap[: callbacks.n_facts], callbacks.n_kinds))
        last = partial(plain(episodes.begin), callbacks, state, np.uint64(self._seed))
        try:
            if tick:
                self._begin()
                for _ in range(int(self.state.status.tick), tick - 1):
                    self._step(True, True)
                self._step(not thinking, False)
                players = self.storage.view, self._params, self._picks
                last = partial(plain(episodes.step), callbacks, state, *players, thinking, not thinking)
            with python_arithmetic(), nullcontext() if thinking else watch:
                last()
        except Exception as error:
            return PluginError(watch.fault) if watch.explains(error) else error
        return None
