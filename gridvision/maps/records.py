"""Checking the records of an editor's file, of which we read only a few fields."""

from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gridvision.errors import GridvisionError, brief

FAR = 2**31
MOST_RECORDS = 20_000  # in one list of layers, chunks, objects or levels

Number = Annotated[float, Field(ge=-FAR, le=FAR)]
Place = Annotated[int, Field(ge=-FAR, le=FAR)]
Length = Annotated[int, Field(ge=0, le=FAR)]
Side = Annotated[int, Field(gt=0, le=FAR)]
Item = TypeVar("Item")
Several = Annotated[list[Item], Field(max_length=MOST_RECORDS, fail_fast=True)]


class EditorRecord(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def read(cls, table: object, name: str) -> Self:
        try:
            return cls.model_validate(table)
        except RecursionError:
            raise GridvisionError(f"{name}: is nested too deeply to be a level.") from None
        except ValidationError as error:
            first = error.errors(include_url=False)[0]
        key = ".".join(map(str, first["loc"][-8:])) or "it"
        if first.get("ctx", {}).get("max_length") == MOST_RECORDS:
            raise GridvisionError(f"{name}: {key} are over the limit of {MOST_RECORDS:,}.")
        problem = "is missing" if first["type"] == "missing" else f"cannot be {brief(first['input'])}"
        raise GridvisionError(f"{name}: is damaged: {key} {problem}. Save it again from its editor.")
