"""Frozen, checked settings, and the words in which a bad one is refused."""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from gridvision.errors import SettingError, brief, suggest, within

_BOUNDS = {"ge": "of {:,} or more", "gt": "above {:,}", "le": "of {:,} or less", "lt": "below {:,}"}


def setting(default: Any, about: str, low: float | None = None, high: float | None = None) -> Any:
    """Declare a setting. `about` and the range appear in messages. A `default` of `...` makes the setting required."""
    return Field(default, description=about, ge=low, le=high)


def canonical(word: str) -> str:
    """Spell a name as we do: `Action_Rules` is `action-rules`."""
    return word.strip().lower().replace("_", "-").replace(" ", "-")


class Settings(BaseModel):
    """A table of settings. Making one with a bad key or value raises `SettingError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise type(self)._refusal(error, values) from None

    @classmethod
    def read(cls, table: object, where: str) -> Self:
        """Check a table from a file. `where` is its dotted name there, for messages."""
        if not isinstance(table, Mapping):
            raise SettingError(where, f"must be a table of settings, but is {brief(table)}.")
        with within(where):
            return cls(**table)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, values: dict[str, Any]) -> dict[str, Any]:
        tidied = dict(values)
        for key, value in values.items():
            if field := cls.model_fields.get(key):
                if isinstance(value, str) and get_origin(field.annotation) is Literal:
                    tidied[key] = canonical(value)
                elif isinstance(value, bool) and bool not in (field.annotation, *get_args(field.annotation)):
                    raise SettingError(key, f"must be {allowed(field)}, but is {str(value).lower()}.")
                elif isinstance(value, int | float) and _takes_only_text(field):
                    if isinstance(value, float):  # 1.10 would become 1.1
                        raise SettingError(key, f"must be text, but is the number {value}. Put it in quotes.")
                    tidied[key] = str(value)
        return tidied

    @classmethod
    def _refusal(cls, error: ValidationError, values: Mapping[str, Any]) -> SettingError:
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = str(first["loc"][0]) if first["loc"] else "settings"
        if key not in cls.model_fields:
            return SettingError(key, f"is not a setting here. {suggest(key, cls.model_fields)}")
        field = cls.model_fields[key]
        if key not in values:
            return SettingError(key, f"is missing. It must be {allowed(field)}.")
        return SettingError(key, f"must be {allowed(field)}, but is {brief(values[key])}.")


def _takes_only_text(field: FieldInfo) -> bool:
    """Whether a setting may be text, and may not be a number."""
    kinds = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else (field.annotation,)
    bare = [get_args(kind)[0] if get_origin(kind) is Annotated else kind for kind in kinds]
    return str in bare and int not in bare and float not in bare


def allowed(field: FieldInfo) -> str:
    """Say in words what a setting may be."""
    if isinstance(field.json_schema_extra, dict):
        return str(field.json_schema_extra["allowed"])
    if get_origin(field.annotation) is Literal:
        return "one of " + ", ".join(map(str, get_args(field.annotation)))
    nouns: dict[Any, str] = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
    optional = NoneType in get_args(field.annotation)
    kind = next(each for each in get_args(field.annotation) if each is not NoneType) if optional else field.annotation
    noun = nouns.get(get_origin(kind) or kind, "a list or a table")
    bounds = {name: getattr(limit, name) for name in _BOUNDS for limit in field.metadata if hasattr(limit, name)}
    if bounds.keys() == {"ge", "le"}:
        return f"{noun} from {bounds['ge']:,} to {bounds['le']:,}"
    return f"{noun} {' and '.join(_BOUNDS[name].format(bound) for name, bound in bounds.items())}".rstrip()


def worded(default: Any, about: str, allowed: str) -> Any:
    """Declare a setting whose type is too intricate for `allowed` to put into words."""
    return Field(default, description=about, json_schema_extra={"allowed": allowed})
