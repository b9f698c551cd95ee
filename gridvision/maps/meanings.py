"""What the name of a layer, an object or a tile says that it is."""

import re
from functools import lru_cache
from itertools import filterfalse

from gridvision.maps.grid import Mark


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DRAWN_WALLS = _set("wall walls block blocks")  # which may be only pictures
WALLS = _DRAWN_WALLS | _set(
    "collision collisions collider colliders collide collides colliding collidable collidables collideable solid "
    "solids obstacle obstacles blocked blocking blocker blockers barrier barriers impassable impassible unpassable "
    "unwalkable"
)
WALKABLE = _set("walkable walk passable traversable navigable navmesh")
FLOORS = WALKABLE | _set("floor floors flooring")
GROUND = _set("ground grounds grass sand dirt path paths road roads")  # seen from the side, these are solid
SENSORS = _set("sensor sensors trigger triggers")
NEGATIONS = _set("no non not")
OVERHEAD = _set("above over overhead overlay roof roofs ceiling canopy")
SCENERY = OVERHEAD | _set("decor deco decoration decorations detail details shadow shadows back background bg")
PICKUPS = _set(
    "coin coins gem gems key keys item items pickup pickups powerup powerups loot ammo health potion npc npcs"
)
PASSAGES = _set("ladder ladders stair stairs door doors doorway bridge rope vine vines empty air open none")
_ROUTES = _set("route routes patrol waypoint waypoints camera")
_ZONES = {  # the first that fits, since an "enemy start" is the enemy's
    Mark.ENEMY: _set("enemy enemies foe foes monster monsters mob mobs animal animals"),
    Mark.GOAL: _set("goal goals exit exits finish target targets"),
    Mark.START: _set("start starts starting player players hero avatar playerstart playerspawn"),
}
_SPAWNS = _set("spawn spawns spawnpoint spawnpoints")
_ZONE_WORDS = _SPAWNS.union(*_ZONES.values())
_ANYBODY = _set("p actor entity entities trigger template entrance entry first level game")
_FILLER = _set(
    "point points position positions location zone zones area areas layer tile tiles map object objects marker "
    "default main initial is has can"
)
_STOREY = re.compile(r"(?i)[ _-]*(?:level|floor|storey|story|stage)[ _-]?(\d+)")


def _split(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)]


@lru_cache(maxsize=1024)
def words_of(*names: str) -> frozenset[str]:
    """The words that tell something: `PlayerStart_2 area` is player and start."""
    return frozenset(_split(" ".join(names))) - _FILLER


def says_only(name: str, known: frozenset[str]) -> bool:
    words = words_of(name)
    return bool(words) and words <= known


def says_walls(*names: str) -> bool | None:
    """`Stone walls` and `Not walkable` do, `No collision` denies it, and `Wall shadows` says neither."""
    words = words_of(*names)
    if words & NEGATIONS:
        return False if words & WALLS else bool(words & WALKABLE) or None
    return True if words & (WALLS - _DRAWN_WALLS if words & SCENERY else WALLS) else None


def layer_says_walls(*names: str) -> bool | None:
    """The tops of walls are drawn over the floor behind them."""
    words = words_of(*names)
    return None if words & {"top", "tops"} and words & _DRAWN_WALLS else says_walls(*names)


def mentions_floor(name: str) -> bool:
    return bool(words_of(name) & (FLOORS | GROUND))


def is_floor(name: str) -> bool:
    """`Stone floor` is, and `Floor objects` is not."""
    words = [word for word in _split(name) if word not in _FILLER or word.startswith("object")]
    return bool(words) and words[-1] in FLOORS | GROUND and not words_of(name) & (SCENERY | NEGATIONS)


def split_storey(name: str) -> tuple[str, str]:
    """`Walls level 2` is Walls and 2."""
    return _STOREY.sub("", name), "".join(_STOREY.findall(name))


def zone_of_layer(name: str) -> Mark | None:
    """A layer's name must say a zone and nothing more, since one called "Above player" is scenery."""
    return (_zone(words_of(name)) or Mark.START) if says_only(name, _ZONE_WORDS) else None


def zone_of_object(names: tuple[str, ...], layer: str) -> Mark | None:
    """Its own names decide, or else its layer's. A spawn is the player's only if no name says whose it is."""
    own, whose = words_of(*filterfalse(says_walls, names)), words_of(layer)
    if not own and words_of(*names):  # such as an "enemy barrier"
        return None
    if own & (PICKUPS | _ROUTES):  # these may have starts too
        own -= {"start", "starts", "starting"}
    if mark := _zone(own) or (zone_of_layer(layer) and _zone(whose)):
        return mark
    is_bare_spawn = own <= _SPAWNS | _ANYBODY and (own & _SPAWNS or says_only(layer, _SPAWNS))
    if not is_bare_spawn or whose & PICKUPS:
        return None
    return Mark.ENEMY if _zone(whose) == Mark.ENEMY else Mark.START


def is_passable(names: tuple[str, ...]) -> bool:
    """Whether it names something that is walked through or picked up, or a place where something appears."""
    return bool(words_of(*names) & (PASSAGES | PICKUPS | SENSORS | _SPAWNS))


def is_no_obstacle(names: tuple[str, ...]) -> bool:
    """Whether it names something that cannot block, even among the obstacles, as a door can."""
    return bool(words_of(*names) & (SENSORS | _SPAWNS | _ROUTES)) and not says_walls(*names)


def _zone(words: frozenset[str]) -> Mark | None:
    return next((mark for mark, known in _ZONES.items() if words & known), None)
