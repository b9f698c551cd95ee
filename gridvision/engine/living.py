"""The one game of an ecology, in which each body has genes of its own and `breed` hands them on.

It is the usual episode loop, stepped from Python: after a tick in which bodies were bred, they are given their genes.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from gridvision.controller import Genome
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.errors import GridvisionError
from gridvision.jit.records import field_names
from gridvision.physics.state import NOBODY, WorldState

Saved = dict[str, Any]  # plain data and arrays, as a checkpoint holds them
Inherit = Callable[[Genome, np.ndarray, np.random.Generator], np.ndarray]  # from parents' genes, their children's

ENDLESS = 2**62  # ticks
RECORDS = ("status", "state", "bodies", "body_state", "actions", "senses", "missiles", "things")  # that are saved


class Life(NamedTuple):
    """The individual that a body is, until the body is bred anew."""

    id: int
    parent: int  # its id, or NOBODY
    born: int  # the tick
    body: int
    genes: np.ndarray


def founded(match: Match, genes: Mapping[str, np.ndarray]) -> Saved:
    """A game that has yet to begin, with a row of genes for each body of each evolving role."""
    lives = {}
    for role, rows in genes.items():
        bodies = np.array(match.world.bodies_of(role))
        nobody = np.full(len(bodies), NOBODY)
        lives[role] = {"id": bodies, "parent": nobody, "born": 0 * bodies, "body": bodies, "genes": rows}
    return {"lives": lives, "next_id": len(match.world.body_roles())}


def living_in(saved: Saved, role: str) -> dict[int, Life]:
    """Those of a role that are alive in a saved game, by the number of the body."""
    health = saved["records"]["bodies"]["health"]
    return {life.body: life for life in _lives_in(saved["lives"][role]) if health[life.body] > 0}


def _lives_in(columns: Saved) -> list[Life]:
    return list(map(Life, *(columns[name].tolist() for name in Life._fields[:-1]), columns["genes"]))


class LivingGame(Game):
    """Plays a stretch of `world.ticks` ticks on from where it was saved. Its facts are those of that stretch."""

    def __init__(self, match: Match, seed: int, inherit: Inherit) -> None:
        super().__init__(match.levels.of(seed), [seat.controller for seat in match.seats.values()])
        self._match, self._seed, self._inherit = match, seed, inherit
        self._first_bodies = [match.world.bodies_of(role)[0] for role in match.roles]
        spans = self.level.schema.body_slots.values()
        self._fact_slots = np.add.outer(np.arange(len(self.state.bodies)), np.array([*spans], np.int64))

    def go_on_from(self, saved: Saved, future: int = 0) -> None:
        """Begin a stretch. Any `future` but 0 gives the world other luck than its run has."""
        self._saved, self._future = saved, future
        try:
            self._begin()
        except GridvisionError:
            raise
        except Exception as error:
            self._explain(error)

    def saved(self) -> Saved:
        """All that the next stretch needs. Records are kept field by field, so that their layout may change."""
        lives = {}
        for role in self._match.evolving:
            columns = zip(*(self.lives[body] for body in self.world.bodies_of(role)), strict=True)
            lives[role] = dict(zip(Life._fields, map(np.array, columns), strict=True))
        records = {
            name: {field: array[field].copy() for field in field_names(array.dtype)}
            for name, array in self._records().items()
        }
        arrays = {"memory": self.memory.copy(), "occupants": self.state.occupants.copy()}
        return {"lives": lives, "next_id": self._next_id, "records": records, **arrays}

    @property
    def tick(self) -> int:
        return int(self.state.status.tick) - self._first_tick

    @property
    def over(self) -> bool:
        return self.tick >= self.world.ticks

    def counts_of(self, lives: list[Life]) -> np.ndarray:
        """A row of body facts for each of some individuals: what it has counted in this stretch."""
        rows = [self._ended[life.id] if life.id in self._ended else self._counts(life.body) for life in lives]
        return np.reshape(rows, (len(lives), self._fact_slots.shape[1]))

    @property
    def _last_tick(self) -> int:
        return ENDLESS

    def _params_of(self, body: int) -> np.ndarray:
        role = self._match.roles[self.state.bodies[body].role]
        return self._match.params(role, self.lives[body].genes if body in self.lives else None)[0]

    def _outcome(self) -> np.ndarray:
        outcome = super()._outcome()
        outcome[-2] = self.tick
        return outcome

    def _records(self) -> dict[str, np.ndarray]:
        return {name: getattr(WorldState(*self.storage.world), name) for name in RECORDS}

    def _begin(self) -> None:
        saved, match, status = self._saved, self._match, self.state.status
        genes = {role: columns["genes"].copy() for role, columns in saved["lives"].items()}
        self._params = tuple(match.params(role, genes.get(role)) for role in match.roles)
        counts = {role: len(self.world.bodies_of(role)) for role in match.roles}
        self._picks = np.concatenate([np.arange(count) * (role in genes) for role, count in counts.items()])
        self.lives = {life.body: life for columns in saved["lives"].values() for life in _lives_in(columns)}
        self.newcomers: list[Life] = []  # in this stretch: any founders, and all that were born
        self._next_id, self._ended = saved["next_id"], dict[int, np.ndarray]()
        self._inherited = np.zeros(self._fact_slots.shape)  # what each body had counted when its life began
        if "records" in saved:
            self._restore(saved)
        else:
            self._first_tick = 0
            super()._begin()
            placed = (self.state.bodies["health"] > 0) & (self.state.bodies["parent"] == NOBODY)
            self.newcomers = [life for body, life in self.lives.items() if placed[body]]
        self._first_tick, status.steps = int(status.tick), 0
        self._rng = np.random.default_rng([self._seed, self._first_tick, self._future])
        if self._future:
            status.rng_state = self._rng.integers(2**63, dtype=np.uint64)
        self._give_genes()

    def _restore(self, saved: Saved) -> None:
        """A field that was not saved, as after a fix to the world's code, starts at zero."""
        self.storage.heap[:] = self.storage.blank
        pairs = [(self.memory, saved["memory"]), (self.state.occupants, saved["occupants"])]
        for name, array in self._records().items():
            fields = saved["records"][name]
            pairs += [(array[field], fields[field]) for field in field_names(array.dtype) if field in fields]
        for target, source in pairs:
            if target.shape != source.shape:
                raise GridvisionError(
                    "the saved world no longer fits: its counts, its state or a controller's memory has another size. "
                    "Change that back, or start a new run from this one with --from."
                )
            target[:] = source

    def _step(self, think: bool, advance: bool) -> None:
        super()._step(think, advance)
        self._give_genes()

    def _give_genes(self) -> None:
        if not self.state.status.bred:
            return
        parents = self.state.bodies["parent"]
        children = [body for body in np.flatnonzero(parents != NOBODY).tolist() if body in self.lives]
        families: dict[int, list[tuple[int, Life]]] = {}  # by role. A parent's body may have been bred anew as well
        for child in children:
            families.setdefault(self.state.bodies[child].role, []).append((child, self.lives[int(parents[child])]))
        for role, births in families.items():
            self._bear(role, births)
        self.state.status.bred, parents[:] = False, NOBODY

    def _bear(self, role: int, births: list[tuple[int, Life]]) -> None:
        genome, tick = self.controllers[role].genome, self.state.status.tick
        assert genome
        genes = self._inherit(genome, np.array([parent.genes for _, parent in births]), self._rng)
        params = self._match.params(self._match.roles[role], genes)
        for (body, parent), own, row in zip(births, genes, params, strict=True):
            self._ended[self.lives[body].id] = self._counts(body)
            self._inherited[body] = self.storage.heap[self._fact_slots[body]]
            self._params[role][body - self._first_bodies[role]] = row
            self.lives[body] = Life(self._next_id, parent.id, tick, body, own.copy())
            self.newcomers.append(self.lives[body])
            self._next_id += 1

    def _counts(self, body: int) -> np.ndarray:
        return self.storage.heap[self._fact_slots[body]] - self._inherited[body]
