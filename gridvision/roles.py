"""Roles as data: a world whose roles a scenario adds, changes and leaves out, in `[world.roles.NAME]`."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

from pydantic import PrivateAttr, model_serializer

from gridvision.errors import SettingError, brief
from gridvision.settings import Settings, setting
from gridvision.world import MAX_ROLES, World, name_problem


class RoleSettings(Settings):
    """The keys of `[world.roles.NAME]` that every world has. Extend it with your own."""

    team: str = setting("", "Roles in one team are friends, and win or lose together. By default, the role's name.")
    count: int = setting(1, "How many bodies the role has; 0 removes the role.", 0, 1000)


class RoleWorld(World):
    """A world whose roles a scenario can add, change and remove, in `[world.roles.NAME]` tables.

    The class's `roles` and `teams` are the defaults, and an instance's are the ones in play. In the game, each number
    in `role_settings` is an array with one entry per role, as in `world.settings.force[body.role]`.
    """

    role_settings: ClassVar[type[RoleSettings]] = RoleSettings

    _tables: dict[str, dict[str, Any]] = PrivateAttr()  # the keys that were given

    def __init__(self, /, **values: Any) -> None:
        tables = _checked(values.pop("roles", {}))
        super().__init__(**values)
        known = {name: self._read(name, tables.get(name, {})) for name in (*type(self).roles, *tables)}
        self._tables = {name: known[name].model_dump(include=set(table)) for name, table in tables.items()}
        playing = {name: each for name, each in known.items() if each.count}
        if tables and not 0 < len(playing) <= MAX_ROLES:
            raise SettingError("roles", f"there are {len(playing)}, and a world has from 1 to {MAX_ROLES}.")
        teams = {name: team for name, team in self.teams.items() if name not in known}
        teams |= {name: each.team for name, each in playing.items()}
        vars(self).update(roles=tuple(playing), teams=teams, left_out=tuple(known.keys() - playing), _known=known)

    def role_defaults(self, role: str) -> dict[str, Any]:
        """Return the defaults for a role's table. By default, they are the world's settings of the same names."""
        return {key: getattr(self, key) for key in self.role_settings.model_fields if key in type(self).model_fields}

    def settings_of(self, role: str) -> Any:
        """A role's `role_settings`, with every default filled in."""
        return vars(self)["_known"][role]

    def counts(self) -> dict[str, int]:
        return {role: self.settings_of(role).count for role in self.roles}

    def _read(self, role: str, table: Mapping[str, Any]) -> RoleSettings:
        given = self.role_defaults(role) | dict(table)
        if given.get("team", "") == "":
            given["team"] = type(self).teams.get(role, role)
        return self.role_settings.read(given, f"roles.{role}")

    @model_serializer(mode="wrap")
    def _with_roles(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        tables = {name: dict(table) for name, table in self._tables.items()}
        return dump(self) | ({"roles": tables} if tables else {})


def handicap_of(world: World, role: str) -> float | None:
    """A role's `handicap`: the dial, from 0 to 1, that weakens whoever plays it. None in a world that has none."""
    if not isinstance(world, RoleWorld) or (field := world.role_settings.model_fields.get("handicap")) is None:
        return None
    ends = {getattr(limit, end) for limit in field.metadata for end in ("ge", "le") if hasattr(limit, end)}
    return float(world.settings_of(role).handicap) if field.annotation is float and ends <= {0, 1} else None


def _checked(tables: object) -> Mapping[str, Mapping[str, Any]]:
    if not isinstance(tables, Mapping):
        raise SettingError("roles", f"must hold a table for each role, but is {brief(tables)}.")
    for name, table in tables.items():
        if problem := name_problem(name, "roles"):
            raise SettingError(f"roles.{name}", problem)
        if not isinstance(table, Mapping):
            raise SettingError(f"roles.{name}", f"must be a table of settings, but is {brief(table)}.")
    return tables
