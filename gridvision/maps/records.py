"""Checking the records of an editor's file, of which we read only a few fields."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gridvision.errors import GridvisionError, brief

FAR = 2**31

Beside = Callable[[str], dict[str, Any] | None]  # reads a file that a level names, if it is there
Number = Annotated[float, Field(ge=-FAR, le=FAR)]
Place = Annotated[int, Field(ge=-FAR, le=FAR)]
Length = Annotated[int, Field(ge=0, le=FAR)]
Side = Annotated[int, Field(gt=0, le=FAR)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def read(cls, table: object, name: str) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            first = error.errors(include_url=False)[0]
        key = ".".join(map(str, first["loc"][-8:])) or "it"
        problem = "is missing" if first["type"] == "missing" else f"cannot be {brief(first['input'])}"
        raise GridvisionError(f"{name}: is damaged: {key} {problem}. Save it again from its editor.")
