"""What the custom properties of a layer, an object or a tile say that it is."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from gridvision.maps.meanings import NEGATIONS, PASSAGES, SENSORS, WALKABLE, WALLS, says_only, words_of, zone_of_layer

_FALSE = frozenset({"false", "0", "0.0", "no", "none", "off"})
_NOT_SOLID = _FALSE | PASSAGES | SENSORS | WALKABLE  # as in collision = "ladder"
_KINDS = frozenset({"type", "kind", "class", "tag", "name", "entity", "enemy", "monster", "mob", "item", "npc"})
_ASIDES = NEGATIONS | {"ge", "movement", "move", "with", "player", "type"}  # as in ge_collide and blocksMovement


def _by_name(properties: Any) -> Any:
    """Tiled and LDtk keep a list, and Tiled before 1.2 a table. A class's members count like other properties."""
    if isinstance(properties, list):
        tables = (each for each in properties if isinstance(each, dict))
        properties = {str(each.get("name", each.get("__identifier"))): _value(each) for each in tables}
    if not isinstance(properties, dict):
        return {}
    members = (_by_name(value) for value in properties.values() if isinstance(value, dict | list))
    return {name: value for each in members for name, value in each.items()} | properties


def _value(table: dict[str, Any]) -> Any:
    return table.get("value", table.get("__value"))


Properties = Annotated[dict[str, Any], BeforeValidator(_by_name)]


def blocks(properties: Mapping[str, Any]) -> bool | None:
    """Whether they say that it blocks, as `collides = true` and `walkable = false` do. None if they do not say."""
    answers = []
    for name, value in properties.items():
        words, text = words_of(name), str(value).strip().lower()
        if value is None or not (telling := words - _ASIDES):
            continue
        if telling <= SENSORS and text == "true":
            return False
        if words == {"body", "type"} and text == "static":  # Box2D's word, as in Tiled's own examples
            answers.append(True)
        if telling <= WALLS or telling <= WALKABLE:
            is_solid = text not in _NOT_SOLID if telling <= WALLS else text in _FALSE
            answers.append(is_solid != bool(words & NEGATIONS))
    return any(answers) if answers else None


def names_in(properties: Mapping[str, Any]) -> tuple[str, ...]:
    """The names that they give it, as `type = "enemy"` and `start = true` do."""
    kinds = [value for name, value in properties.items() if isinstance(value, str) and says_only(name, _KINDS)]
    flags = [name for name, value in properties.items() if str(value).lower() == "true" and zone_of_layer(name)]
    return (*(kind for kind in kinds if kind.lower() not in ("true", "false", "none")), *flags)
