"""What the name of a layer or an object says that it is."""

import re

from gridvision.maps.grid import Mark


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WALLS = _set(
    "wall walls collision collisions collider colliders collide collides collidable collidables solid solids "
    "obstacle obstacles blocked blocking blocker blockers barrier barriers impassable unwalkable"
)
_NOT_WALLS = _set("no non not decor deco decoration decorations shadow shadows top tops back background bg")
_ZONES = {  # the first that fits, since an "enemy start" is the enemy's
    Mark.ENEMY: _set("enemy enemies foe foes monster monsters mob mobs animal animals"),
    Mark.GOAL: _set("goal goals exit exits finish target targets"),
    Mark.START: _set("start starts starting player players hero avatar playerstart playerspawn"),
}
_SPAWNS = _set("spawn spawns spawnpoint spawnpoints")
_FILLER = _set("point points position positions zone zones area areas layer tile tiles map object objects")


def words_of(name: str) -> set[str]:
    """`PlayerStart_2` is player, start and 2."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+", name)}


def is_walls(name: str) -> bool:
    """Whether a name says walls and nothing more."""
    words = words_of(name) - _FILLER
    return bool(words) and words <= _WALLS


def mentions_walls(name: str) -> bool:
    words = words_of(name)
    return bool(words & _WALLS) and not words & _NOT_WALLS


def zone_of_layer(name: str) -> Mark | None:
    """A layer's name must say a zone and nothing more, since one called "Above player" is scenery."""
    words = _telling(name)
    return _zone(words) or _bare_spawn(words) if words <= _SPAWNS.union(*_ZONES.values()) else None


def zone_of_object(names: tuple[str, ...], layer: str) -> Mark | None:
    """Its own names decide, or else its layer's. A bare "spawn" is the player's, and a "coin spawn" is not."""
    own = [_telling(name) for name in names]
    in_layer = zone_of_layer(layer)
    if any(own) and _bare_spawn(_telling(layer)):  # a layer of spawns may hold those of anything
        in_layer = None
    return _zone(set().union(*own)) or in_layer or next(filter(None, map(_bare_spawn, own)), None)


def _telling(name: str) -> set[str]:
    return {word for word in words_of(name) - _FILLER if not word.isdigit()}


def _zone(words: set[str]) -> Mark | None:
    return next((mark for mark, known in _ZONES.items() if words & known), None)


def _bare_spawn(words: set[str]) -> Mark | None:
    return Mark.START if words and words <= _SPAWNS else None
