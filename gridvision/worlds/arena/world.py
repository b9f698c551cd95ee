"""The arena's settings, its start zones and its scoring."""

import math
from collections import Counter
from functools import cached_property, reduce
from typing import Any, ClassVar, Literal, get_args

import numpy as np

import gridvision as gv
from gridvision import Facts, Map, MapNames, Mark, Motion, Region, SettingError, Spec, setting
from gridvision.spec import HEARD
from gridvision.worlds.arena import rules

Start = Literal["anywhere", "start", "enemy", "goal"]  # in the order of `Zone`

SEARCH = 200  # cells that each body of a role must visit, to get all of its reward for searching


class Traits(gv.Settings):
    """What the world sets for every role, and a role's table for that role alone."""

    force: float = setting(0.1, "Speed gained per tick. Speed along each axis stays below one cell per tick.", 0, 1)
    viscosity: float = setting(0.2, "The share of its speed that a body loses in a tick.", 0, 1)
    max_turn: float = setting(180.0, "The most degrees that a body can turn at each decision.", 0, 180)
    missile_speed: float = setting(
        1.0, "The cells that a missile flies per tick. A diagonal step counts as one.", 0.05, 20
    )
    missile_range: float = setting(60.0, "Cells that a missile flies, if it hits nothing.", 1, 200)
    spread: float = setting(0.0, "Degrees by which a shot may stray to either side.", 0, 180)
    damage: int = setting(1, "The health that a missile's hit removes; 0 for no weapon.", 0, 1_000_000)
    touch_damage: int = setting(0, "The health that a bite removes from a foe in a neighbouring cell.", 0, 1_000_000)
    sight: int = setting(12, "How many cells far a body sees; 12 gives 68 rays.", 2, 40)
    field_of_view: float = setting(
        360.0, "The width of a body's view, in degrees. Rays outside it show nothing.", 1, 360
    )
    noise: float = setting(0.0, "The chance that a ray shows nothing, for each ray and tick.", 0, 1)


class ArenaRole(Traits, gv.RoleSettings):
    health: int = setting(2, "The starting health of each of its bodies.", 1, 1_000_000)
    refractory: int = setting(12, "Ticks between shots, and between bites.", 1, gv.MAX_TICKS)
    ammunition: int = setting(0, "The shots that each body has; 0 for no limit.", 0, gv.MAX_TICKS)
    start: Start = setting("enemy", "The zone of the map in which it starts.")
    reaction: int = setting(0, "Ticks for which a foe must be in sight before its weapons work.", 0, gv.MAX_TICKS)
    hearing: float = setting(
        0.0, "How many cells away it hears the direction of a foe's shot, even through walls.", 0, 10_000
    )
    asleep: bool = setting(False, "It does nothing until it first sees or hears a foe, or is hit.")
    handicap: float = setting(
        0.0, "Weakens the role. At 1, it adds 15 to reaction, 17 to spread and 24 to refractory.", 0, 1
    )


class Arena(Traits, gv.RoleWorld):
    """A fight between teams. By default, animals start around the edge, and one avatar starts near the middle.

    Each body occupies a cell, sees with a ring of rays, and makes a decision on every second tick. It accelerates
    against drag, and its missiles and bites hurt only other teams. A game ends when one team is left or time is up. By
    default, the winner is the team that has kept the largest share of its health.
    """

    roles: ClassVar = ("animals", "avatar")
    role_settings: ClassVar = ArenaRole
    # Its missiles that hit, those that it fired, its collisions, the health that it took and the health that it lost.
    role_facts: ClassVar = ("hits", "shots", "bumps", "damage", "wounds")
    senses: ClassVar = HEARD
    state: ClassVar = {"fair_play": bool}
    body_state: ClassVar = {
        "next_bite": int,
        "victim": int,
        "asleep": bool,
        "sighted": int,  # the tick since which it has had a foe in sight, or 0
        "heard_x": float,  # the way to the last shot that it heard
        "heard_y": float,
        "heard_until": int,
    }
    reset, advance = rules.reset, rules.advance
    inspected: ClassVar = False

    map: MapNames = gv.map_setting("arena")
    ticks: int = setting(400, "The maximum length of a game, in ticks.", 1, gv.MAX_TICKS)
    n_animals: int = setting(6, "How many copies of the animal play.", 1, 1000)
    animal_health: int = setting(2, "The hits that kill an animal.", 1, 1_000_000)
    avatar_health: int = setting(10, "The hits that kill the avatar.", 1, 1_000_000)
    animal_refractory: int = setting(12, "Ticks between an animal's shots.", 1, gv.MAX_TICKS)
    avatar_refractory: int = setting(6, "Ticks between the avatar's shots.", 1, gv.MAX_TICKS)
    animal_ammunition: int = setting(0, "The shots that each animal has; 0 for no limit.", 0, gv.MAX_TICKS)
    avatar_ammunition: int = setting(0, "The shots that the avatar has; 0 for no limit.", 0, gv.MAX_TICKS)
    collisions: Literal["rebound", "slide"] = setting(
        "rebound", "Whether a blocked body bounces off in a random direction, or slides along the obstacle."
    )
    timeout: Literal["health", "draw"] = setting(
        "health", "When time is up, whether the team with the largest share of its health wins, or it is a draw."
    )
    scoring: Literal["duel", "hunt"] = setting(
        "duel", "The fitness: duel rewards damage, and hunt also rewards searching and finding a foe early."
    )
    turn_cost: float = setting(0.0, "Fitness lost for each degree that a role turns per tick, on average.", 0, 1000)
    defence: float = setting(0.0, "Extra fitness for ending with full health, or a share of it for less.", 0, 1000)
    shot_cost: float = setting(0.0, "Fitness lost for each shot that a role fires.", 0, 1000)
    bump_cost: float = setting(0.0, "Fitness lost for each of a role's collisions.", 0, 1000)

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        if self.scoring == "hunt" or self.turn_cost:
            vars(self)["behaviour"] = True
        if len(self._members) < 2:
            raise SettingError("roles", f"only the team {next(iter(self._members))} is left, and a fight needs two.")

    def __init_subclass__(cls, **others: Any) -> None:
        """A game that extends the arena declares only what it adds."""
        super().__init_subclass__(**others)
        for key in ("role_facts", "senses"):
            if isinstance(own := vars(cls).get(key), tuple | list):
                setattr(cls, key, tuple(dict.fromkeys([*getattr(Arena, key), *own])))
        for key in ("state", "body_state"):
            if isinstance(own := vars(cls).get(key), dict):
                setattr(cls, key, getattr(Arena, key) | own)

    def settings_of(self, role: str) -> Any:
        """With its handicap taken into account."""
        own = super().settings_of(role)
        if not own.handicap:
            return own
        slower = {
            "reaction": round(15 * own.handicap),
            "spread": 17 * own.handicap,
            "refractory": round(24 * own.handicap),
        }
        return own.model_copy(update={key: getattr(own, key) + more for key, more in slower.items()})

    def role_defaults(self, role: str) -> dict[str, Any]:
        """A role that a scenario adds is like an animal, but that there is one of it."""
        like = "avatar" if role == "avatar" else "animal"
        own = {key: getattr(self, f"{like}_{key}") for key in ("health", "refractory", "ammunition")}
        special: dict[str, dict[str, Any]] = {"animals": {"count": self.n_animals}, "avatar": {"start": "start"}}
        return super().role_defaults(role) | own | special.get(role, {})

    def spec(self, role: str | None = None) -> Spec:
        own = self.settings_of(role or self.roles[0])
        senses = tuple(name for name in self.declared("senses") if own.hearing or name not in HEARD)
        eye = {"field_of_view": own.field_of_view, "noise": own.noise, "senses": senses}
        weapons = {"armed": own.damage > 0, "bites": own.touch_damage > 0}
        shared = {key: value for key, value in own if key in Motion.__dataclass_fields__}
        motion = Motion(slides=self.collisions == "slide", **shared)
        return Spec.of_octagon(own.sight, max_turn=own.max_turn, speed=0.5, interval=2, motion=motion, **eye, **weapons)

    def reload(self, role: str) -> int:
        return math.ceil(self.settings_of(role).refractory / 2)

    def is_hunt(self) -> bool:
        return self.scoring == "hunt"

    def max_missiles(self) -> int:
        roles = map(self.settings_of, self.roles)
        return sum(own.count * (int(own.missile_range / own.missile_speed / own.refractory) + 2) for own in roles)

    def zones(self, grid: Map) -> list[np.ndarray]:
        """One for each choice of `start`. No two that are used share a cell, so none can be crowded out."""
        needed = Counter(self.settings_of(self.roles[role]).start for role in self.body_roles())
        region = Region(grid, needed.total())
        least = {name: 1 if self.is_hunt() else count for name, count in needed.items() if name != "anywhere"}
        marked = {name: region.marked(Mark[name.upper()], count) for name, count in least.items()}
        zones = {name: cells for name, cells in marked.items() if cells is not None}
        for name in zones:
            zones[name] = region.widened(zones[name], needed[name], np.concatenate([*zones.values()]))
        if "goal" in needed and "goal" not in zones:
            raise gv.GridvisionError(f"{grid.name}: a role starts on the goal, but the map marks none.")
        for name in [name for name in ("start", "enemy", "anywhere") if name in needed and name not in zones]:
            taken = np.concatenate([region.all[:0], *zones.values()])
            others = sum(count for other, count in needed.items() if other != name and other not in zones)
            spare = len(region.all) - len(taken) - others
            if spare < needed[name]:
                raise gv.GridvisionError(
                    f"{grid.name}: {needed[name] + others} more open cells are needed outside the marked zones, "
                    f"but there are {spare + others}."
                )
            if name == "start":
                zones[name] = region.around(region.middle, min(max(24, 2 * needed[name]), spare), taken)
            elif name == "enemy" and self.is_hunt() and marked.get("start") is not None:  # the half that is far from S
                near = region.widened(zones["start"], len(zones["start"]) + spare // 2, taken)
                far = region.free(np.concatenate([taken, near]))
                zones[name] = (far if len(far) >= needed[name] else region.free(taken))[:spare]
            else:
                zones[name] = (region.edge(needed[name], taken) if name == "enemy" else region.free(taken))[:spare]
        for name in [name for name in get_args(Start) if name not in zones]:  # for a game that extends this one
            cells = None if name == "anywhere" else region.marked(Mark[name.upper()])
            zones[name] = region.all if cells is None else cells
        return [zones[name] for name in get_args(Start)]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """What `scoring` gives, plus defence, less costs."""
        dealt, taken, least_of_foes = self._shares(facts, role)
        early = 1 - facts["ticks"] / self.ticks
        costs = self.shot_cost * facts[f"{role}_shots"] + self.bump_cost * facts[f"{role}_bumps"]
        if self.turn_cost:
            costs = costs + self.turn_cost * facts[f"{role}_turning"]
        if self.scoring == "hunt":
            gains = (
                self._search_reward(facts, role) + 50 * dealt - 25 * taken + (least_of_foes == 1) * (50 + 25 * early)
            )
        else:  # 100 × the share of health removed, plus up to 10 for a quick win or a long life
            gains = 100 * dealt + 5 + 5 * early * ((least_of_foes == 1) * 1.0 - (taken == 1))
        return gains + self.defence * (1 - taken) - costs

    def headlines(self, facts: Facts, role: str) -> Facts:
        dealt, taken, least_of_foes = self._shares(facts, role)
        lead = (least_of_foes == 1) * 1.0 - (taken == 1) if self.timeout == "draw" else np.sign(least_of_foes - taken)
        added = {name: each for name, each in super().headlines(facts, role).items() if name not in Arena.role_facts}
        return {"win_rate": (1 + lead) / 2, "damage_dealt": dealt, "damage_taken": taken} | added

    def _search_reward(self, facts: Facts, role: str) -> np.ndarray:
        """Up to 50 for the ground that it covered; or if it found a foe, 50 and up to 25 more for doing so soon."""
        covered = np.minimum(facts[f"{role}_cells_visited"] / (SEARCH * self.settings_of(role).count), 1)
        found = facts[f"{role}_foe_in_sight"] > 0
        return np.where(found, 75 - 25 * facts[f"{role}_first_contact"] / self.ticks, 50 * covered)

    def _shares(self, facts: Facts, role: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of health: what a role's team took of its foes', what it lost, and what the least hurt other team lost."""
        own, health = self.teams[role], self._health
        wounds = {team: self._total(facts, team, "wounds") for team in health}
        lost = {team: wounds[team] / health[team] for team in health}
        lasting = np.minimum(self._total(facts, own, "damage"), sum(wounds.values()) - wounds[own])  # foes may heal
        dealt = lasting / (sum(health.values()) - health[own])
        return dealt, lost.pop(own), reduce(np.minimum, lost.values())

    def _total(self, facts: Facts, team: str, fact: str) -> Any:
        return sum([facts[f"{role}_{fact}"] for role in self._members[team]])

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        return {
            self.teams[one]: [role for role in self.roles if self.teams[role] == self.teams[one]] for one in self.roles
        }

    @cached_property
    def _health(self) -> dict[str, int]:
        teams = self._members.items()
        return {team: sum(own.count * own.health for own in map(self.settings_of, roles)) for team, roles in teams}
