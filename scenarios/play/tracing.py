"""Episodes as a table, with a row for each body and tick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.engine.observations import RAY_ROWS, sense_all
from gridvision.errors import GridvisionError
from gridvision.jit.records import field_names
from gridvision.physics.state import BODY
from gridvision.world import BEHAVIOUR_FACTS
from scenarios.config.arguments import checked, episode_seed
from scenarios.config.layers import Overrides
from scenarios.play.lineups import lineup, matchup
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike
from scenarios.storage.columns import Columns, column_of, joined, with_facts
from scenarios.storage.finding import Watchable, find

MOST_BYTES = 2 * 10**9
STATE = ("x", "y", "vx", "vy", "heading", "health")
OWN_COLUMNS = 16  # about so many are not facts or senses

Senses = Literal["retina", "grey", "colour"]


@dataclass(frozen=True, eq=False)
class Recording:
    """One episode. Each array has a row for the moment before each tick, and one for the end."""

    bodies: np.ndarray  # (ticks + 1, bodies) of BODY
    actions: np.ndarray  # the same, of actions: those in force for that tick
    facts: np.ndarray  # (ticks + 1, slots): so far
    seen: list[dict[int, np.ndarray]]  # by each living body that was watched


def record(game: Game, senses: Senses | None = None) -> Recording:
    """Play a game to its end."""
    state, n_facts = game.state, game.level.schema.outcome_size - 2
    parts = state.bodies.view(float), state.actions.view(float), game.storage.heap[:n_facts]  # floats copy faster
    _check_size(_most_bytes(game, senses, columns=0), 1)
    moments, seen = [], []
    while True:
        seen.append(dict(_senses_of(game, senses)) if senses else {})
        if not (over := game.over):
            game.step(advance=False)
        moments.append(np.concatenate(parts))
        if over:
            break
        game.step(think=False)
    bodies, actions, facts = map(np.copy, np.hsplit(np.array(moments), np.cumsum([len(parts[0]), len(parts[1])])))
    return Recording(bodies.view(BODY), actions.view(state.actions.dtype), facts, seen)


@checked
def trace(
    what: Watchable,
    seeds: int | Sequence[int] = 0,
    *,
    against: AgentLike | None = None,
    settings: Overrides | None = None,
    senses: Senses | bool = False,
) -> Columns:
    """Play an episode for each seed, and return a dictionary of columns, with a row for each body and tick.

    Pass a score's `seeds` to get the same episodes that it played. `senses` adds what each body saw: `True` for its
    retina, or "grey" or "colour" for its picture.
    """
    if against is None:
        scenario = lineup(what, settings)
    elif isinstance(agent := find(what), Agent):
        scenario, _ = matchup(agent, against, settings=settings)
    else:
        raise GridvisionError("against: needs one agent to play against, such as RUN/ROLE, and not a whole line-up.")
    seeds = [episode_seed(seed) for seed in ([seeds] if isinstance(seeds, int | float) else seeds)]
    if not seeds:
        raise GridvisionError("seeds: must have one or more.")
    if senses in ("grey", "colour") and not any(scenario.world.spec_of(role).picture for role in scenario.roles):
        raise GridvisionError(f"senses: nobody in {scenario.name} sees a picture. Ask for the retina, with True.")
    return trace_match(scenario.match, seeds, "retina" if senses is True else senses or None)


def trace_match(match: Match, seeds: Sequence[int], senses: Senses | None = None) -> Columns:
    game, tables = match.start(seeds[0]), []
    schema = game.level.schema
    columns = (
        OWN_COLUMNS + len(schema.slots) + len(schema.body_slots) + 1 + len(game.level.specs[0].felt) * bool(senses)
    )
    _check_size(_most_bytes(game, senses, columns), len(seeds))
    for episode, seed in enumerate(seeds):
        game = match.start(seed, again=game)
        recording = record(game, senses)
        own = {"episode": np.array(episode), "seed": np.array(seed, np.uint64)} | _of_bodies(game, recording)
        table = {name: np.broadcast_to(values, recording.bodies.shape).ravel() for name, values in own.items()}
        tables.append(with_facts(table | _as_columns(game, recording, senses), _gains(game, recording)))
    return joined(tables)


def _most_bytes(game: Game, senses: Senses | None, columns: int) -> int:
    """What a game that has begun takes if it lasts its whole time: as a recording, or as so many columns."""
    bodies, actions = game.state.bodies, game.state.actions
    seen = sum(each.nbytes for _, each in _senses_of(game, senses)) if senses else 0
    return (game.world.ticks + 1) * (seen + (8 * columns * len(bodies) or bodies.nbytes + actions.nbytes))


def _check_size(each: int, episodes: int) -> None:
    if each * episodes > MOST_BYTES:
        raise GridvisionError(
            f"the trace could take {each * episodes / 1e9:.3g} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Ask for fewer seeds or senses, or set a lower world.ticks."
        )


def _of_bodies(game: Game, recording: Recording) -> dict[str, np.ndarray]:
    bodies, actions, world = recording.bodies, recording.actions, game.world
    ticks, health = np.arange(len(bodies))[:, np.newaxis], bodies["health"].clip(0)
    acting = (ticks < len(bodies) - 1) & (health > 0)
    thinks = acting & bodies["thinks"]
    armed = np.array([spec.armed for spec in game.level.specs] + [False] * len(world.npcs))[bodies["role"]]
    allowed = bodies["sees_foe"] | ~bodies["needs_foe"]
    return {
        "tick": ticks,
        "body": np.arange(bodies.shape[1]),
        "role": np.array([*world.roles, *world.npcs], object)[bodies["role"]],
        **{name: bodies[name] for name in STATE},
        "health": health,
        "thinks": thinks,
        **{name: np.where(acting, actions[name], 0.0) for name in field_names(actions.dtype)},
        "fired": thinks & armed & bodies["ready"] & (actions["shoot"] > 0) & allowed,
        "health_lost": (-np.diff(health, axis=0, append=health[-1:])).clip(0),
    }


def _gains(game: Game, recording: Recording) -> Columns:
    """What each fact gained in each tick, in one row only: its body's, its role's first body's, or the first's."""
    schema, world, roles = game.level.schema, game.world, recording.bodies["role"][0].tolist()
    gains = np.diff(recording.facts[1:], axis=0, prepend=0, append=recording.facts[-1:])
    owners = {
        f"{role}_{name}": n for n, role in enumerate(world.roles) for name in (*world.role_facts, *BEHAVIOUR_FACTS)
    }
    columns = {}
    for name, slot in schema.slots.items():
        if slot < gains.shape[1]:
            column = np.zeros(recording.bodies.shape)
            column[:, roles.index(owners[name]) if name in owners else 0] = gains[:, slot]
            columns[name] = column.ravel()
    for name, slot in schema.body_slots.items():
        columns[name] = gains[:, slot : slot + len(roles)].ravel()
    return columns


def _senses_of(game: Game, senses: Senses) -> Iterator[tuple[int, np.ndarray]]:
    bodies = game.state.bodies
    for role, spec in enumerate(game.level.specs):
        (living,) = np.nonzero((bodies["role"] == role) & (bodies["health"] > 0))
        if senses == "retina":
            sense_all(game.storage.view, living, vectors := np.empty((len(living), 3 * spec.n_rays + len(spec.felt))))
            yield from zip(living.tolist(), vectors, strict=True)
        elif spec.picture:
            yield from ((body, game.picture(body, colour=senses == "colour")) for body in living.tolist())


def _as_columns(game: Game, recording: Recording, senses: Senses | None) -> Columns:
    """A body that sees nothing has None in place of an array, and NaN in place of a number."""
    if not senses:
        return {}
    cells = [moment.get(body) for moment in recording.seen for body in range(recording.bodies.shape[1])]
    if senses != "retina":
        return {"picture": column_of(cells)}
    specs, roles = game.level.specs, recording.bodies["role"].ravel().tolist()
    columns = {name: np.full(len(cells), None) for name in RAY_ROWS}
    for spec in specs:
        columns |= {name: np.full(len(cells), np.nan) for name in spec.felt}
    for row, (vector, role) in enumerate(zip(cells, roles, strict=True)):
        if vector is not None:
            rays, numbers = np.split(vector, [3 * specs[role].n_rays])
            for name, values in zip((*RAY_ROWS, *specs[role].felt), (*rays.reshape(3, -1), *numbers), strict=True):
                columns[name][row] = values
    return columns
