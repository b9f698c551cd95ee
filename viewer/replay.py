"""One episode that can be stepped forward and back. It is the game that scoring plays, a tick at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from gridvision import Kind, Spec, World
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.engine.match import Match
from gridvision.mind import Panel
from gridvision.senses import retina
from scenarios import Agent, Scenario
from viewer.changes import Change, scenarios_under
from viewer.snapshots import Sight, Snapshot
from viewer.state_transfer import hand_over, refuse_crowding

MAX_SNAPSHOTS, MIN_SNAPSHOTS, MAX_BYTES = 3000, 8, 64 * 2**20  # of what is kept; anything older is played again
LONGEST_SILENCE = 32  # ticks between a body's decisions, over which its mind is still looked for

Order = tuple[float, ...]  # the fields of an action


class Replay:
    """The episode of a seed, with any `changes` in the order of their ticks.

    The first body of a `puppet` role is played by `play`, and its orders are kept. With `living`, the game is the one
    that this makes of the seed: a saved ecology, going on.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        blind: Sequence[str] = (),
        puppet: str | None = None,
        changes: Sequence[Change] = (),
        living: Callable[[int], Game] | None = None,
    ) -> None:
        self.living = living
        self.original, self.seed, self.puppet, self.blind, self.changes = scenario, seed, puppet, blind, tuple(changes)
        self._scenarios = scenarios_under(scenario, changes)
        self.final = self._scenarios[max(self._scenarios)]
        self.roles = self._scenarios[0].world.body_roles()
        self.births = [0]  # the tick at which each of the puppet's lives began
        self._orders: list[Order] = []
        self._sights: dict[tuple[int, Snapshot], Sight] = {}  # the last few, for each is wanted in several frames
        self._begin()
        self.compiled = self._games[0].compiled
        self.opening = self.now = self._kept[0]
        self.furthest = 0  # the latest tick that has been played
        self.end: int | None = None  # the last tick, once it is known

    @property
    def scenario(self) -> Scenario:
        """As it is at present."""
        return self._scenarios[self._stage(self.now)]

    @property
    def world(self) -> World:
        return self.scenario.world

    @property
    def level(self) -> Level:
        return self._games[self._stage(self.now)].level

    def under(self, changes: Sequence[Change]) -> "Replay":
        """The same episode, with these changes in place of its own."""
        return Replay(self.original, self.seed, self.blind, changes=changes, living=self.living)

    def agent(self, body: int) -> Agent:
        role, life = self.world.roles[self.roles[body]], (self.now.lives or {}).get(body)
        return Agent.of(self.scenario, role, life.genes) if life else Agent(self.scenario, role)

    def spec(self, body: int) -> Spec:
        return _spec_of(self.level, self.roles[body])

    def seek(self, tick: int) -> None:
        """Make a tick the present, or the nearest that there is."""
        tick = max(tick if self.puppet is None else min(tick, len(self._orders)), 0)
        if max(tick - 2, 0) < self._kept[0].tick:
            self._begin()
        while self._kept[-1].tick < tick and not self._kept[-1].over:
            self._play_tick()
        self.now = self._kept[min(tick - self._kept[0].tick, len(self._kept) - 1)]

    def play(self, order: Order) -> None:
        """Play one more tick, with this order for the puppet."""
        self._orders.append(order)
        self.seek(len(self._orders))

    def past(self, ticks: int) -> list[Snapshot]:
        """The present, and before it as many of the last `ticks` snapshots as are kept."""
        last = self.now.tick - self._kept[0].tick
        return [self._kept[index] for index in range(max(last - ticks, 0), last + 1)]

    def last_decision(self, body: int) -> Snapshot:
        """The snapshot whose view the body's mind was made from, or will first be. It need not decide on every tick."""
        reach = min(LONGEST_SILENCE, (self._kept.maxlen or 0) // 2)
        later = self._future(reach) if self.puppet is None and self.now.bodies["health"][body] > 0 else ()
        snapshots = chain(reversed(self.past(reach)), later)
        return next((each for each in snapshots if each.bodies["thinks"][body] and not each.over), self.now)

    def sight(self, body: int, snapshot: Snapshot) -> Sight:
        if (body, snapshot) not in self._sights:
            self._sights = dict(list(self._sights.items())[-2:]) | {(body, snapshot): self._look(body, snapshot)}
        return self._sights[body, snapshot]

    def clear_sight(self, body: int) -> Sight:
        """What a body would see now if no missile were in the way, since a person's eye does not blink at each shot."""
        game = self._at(self.now)
        game.state.status["n_missiles"] = 0
        sight = self._look(body, self.now)
        self.now.restore(game)
        return sight

    def own_senses(self, body: int, snapshot: Snapshot | None = None) -> dict[str, float]:
        """By name, those that its world has added."""
        senses = self._at(snapshot or self.now).state.senses[body]
        return {name: float(senses[name]) for name in self.spec(body).senses}

    def own_actions(self, body: int) -> dict[str, float]:
        actions = self._at(self.now).state.actions[body]
        return {name: float(np.clip(actions[name], -1, 1)) for name in self.spec(body).own_actions}

    @property
    def fair_play(self) -> bool:
        """Whether any role is held to a time to react, to its ears or to sleep."""
        motions = [spec.motion for spec in self.level.specs if spec.motion]
        return any(motion.reaction or motion.hearing or motion.asleep for motion in motions)

    @property
    def generated(self) -> bool:
        """Whether its level was made from its seed."""
        levels = self.original.levels
        return bool(levels.generated[self.seed % len(levels)])

    def picture(self, body: int) -> np.ndarray:
        return self._at(self.now).picture(body)

    def mind(self, body: int) -> Sequence[Panel]:
        return self._at(self.last_decision(body)).mind(body)

    @property
    def facts(self) -> dict[str, float]:
        """The world's facts so far."""
        return {name: float(values[0]) for name, values in self._at(self.now).facts.items()}

    def results(self, role: str) -> dict[str, float]:
        """A role's headlines so far, NaN where it is too early to say. Once the game is over, fitness leads."""
        facts = self._at(self.now).facts
        with np.errstate(all="ignore"):
            headlines = self.scenario.match.headlines(facts, role)
        finite = not self.living  # in which a role may have died out
        fitness = {"fitness": self.scenario.match.fitness(facts, role, finite)} if self.now.over else {}
        return {name: float(values[0]) for name, values in {**fitness, **headlines}.items()}

    def chief_results(self, role: str) -> dict[str, float]:
        """The same without the facts about behaviour that the engine adds, for which a screen has no room."""
        results = self.results(role)
        if self.living:
            return {"alive": float((self.now.bodies["health"][self.world.bodies_of(role)] > 0).sum())} | results
        if not self.world.behaviour:
            return results
        with np.errstate(all="ignore"):
            own = self.world.headlines(self._at(self.now).facts, role)
        return {name: value for name, value in results.items() if name in own or name == "fitness"}

    def _future(self, ticks: int) -> Iterator[Snapshot]:
        for tick in range(self.now.tick + 1, self.now.tick + ticks):
            if self._kept[-1].tick < tick:
                if self._kept[-1].over:
                    return
                self._play_tick()
            yield self._kept[tick - self._kept[0].tick]

    def _look(self, body: int, snapshot: Snapshot) -> Sight:
        game, place, heading = self._at(snapshot), snapshot.places[body], float(snapshot.bodies["heading"][body])
        (kinds, distances), spec = retina(game.view(body)), _spec_of(game.level, self.roles[body])
        origin = np.floor(place) + 0.5 if spec.octagon else place  # it looks from the middle of its cell
        angles = np.add(spec.angles, 0 if spec.ring else heading)
        return Sight(origin, angles, kinds.copy(), distances.copy(), heading, spec, self._possible_kinds(body))

    def _possible_kinds(self, body: int) -> frozenset[int]:
        teams = self.opening.bodies["team"]
        armed = np.take([_spec_of(self.level, role).armed for role in range(max(self.roles) + 1)], self.roles)
        friends, armed = teams == teams[body], armed & (self.spec(body).missile_radius > 0)
        there = {
            Kind.FOE: (~friends).any(),
            Kind.FRIEND: friends.sum() > 1,
            Kind.FOE_MISSILE: (armed & ~friends).any(),
            Kind.FRIEND_MISSILE: (armed & friends).any(),
        }
        return frozenset([Kind.OBSTACLE, *(kind for kind in there if there[kind])])

    def _begin(self) -> None:
        first = self._scenarios[0].match
        match = first if self.puppet is None else _with_memory(first)
        game = self.living(self.seed) if self.living else match.start(self.seed, self.blind)
        self._games = {0: game}  # by the tick from which each is played
        size = game.memory.nbytes + 2 * game.storage.heap.nbytes
        self._kept: deque[Snapshot] = deque(maxlen=min(max(MAX_BYTES // size, MIN_SNAPSHOTS), MAX_SNAPSHOTS))
        if self.puppet is None:
            self._changed(game).step(advance=False)
        self._keep(game)

    def _changed(self, game: Game) -> Game:
        """Make the changes of the tick that a game has come to. Return the game that goes on."""
        tick = int(game.state.status["tick"])
        if not (changes := [change for change in self.changes if change.tick == tick]):
            return game
        walls, bodies = game.level.map.walls, game.state.bodies.copy()
        if tick and tick in self._scenarios:
            old, game = game, self._scenarios[tick].start(self.seed)
            hand_over(old, game)
            self._games[tick] = game
        for change in changes:
            change.alter(game.state, game.world)
        refuse_crowding(game, walls, bodies)
        return game

    def _play_tick(self) -> None:
        game = self._at(self._kept[-1])
        if self.puppet is None:
            game.step(think=False)
            if not game.over:
                game = self._changed(game)
                game.step(advance=False)
        else:  # a whole tick, so that a person's order takes effect at once
            self._play_puppet(game, self.world.bodies_of(self.puppet)[0], self._kept[-1].tick)
        self._keep(game)
        self.furthest = max(self.furthest, self._kept[-1].tick)
        if game.over:
            self.end = self.furthest

    def _play_puppet(self, game: Game, body: int, tick: int) -> None:
        """In any world, a new life is told by its memory being wiped."""
        game.step(advance=False)
        game.overrule(body, *self._orders[tick])
        remembered, game.memory[body, 0] = game.memory[body, 0], 1.0
        game.step(think=False)
        if game.memory[body, 0]:
            game.memory[body, 0] = remembered
        elif tick >= self.births[-1]:
            self.births.append(tick + 1)

    def _keep(self, game: Game) -> None:
        self._loaded = Snapshot.of(game)
        self._kept.append(self._loaded)

    def _stage(self, snapshot: Snapshot) -> int:
        return max(tick for tick in self._games if tick <= snapshot.tick)

    def _at(self, snapshot: Snapshot) -> Game:
        game = self._games[self._stage(snapshot)]
        if snapshot is not self._loaded:
            snapshot.restore(game)
            self._loaded = snapshot
        return game


def _spec_of(level: Level, role: int) -> Spec:
    """A body that the world moves has the first role's eye and limits."""
    return level.specs[role if role < len(level.specs) else 0]


def _with_memory(match: Match) -> Match:
    """The same players, each with at least one float of memory."""
    roomy = {role: replace(seat.controller, memory=seat.controller.memory or 1) for role, seat in match.seats.items()}
    return replace(match, seats={role: replace(seat, controller=roomy[role]) for role, seat in match.seats.items()})
