"""Holding users' functions to their contracts, and finding the line at which one broke it."""

import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from gridvision.controller import Act
from gridvision.errors import PluginError, WorldError
from gridvision.jit.records import Numbers, Record, field_names
from gridvision.physics.state import WorldState
from gridvision.plugin_errors import Fields, is_user_file, return_value_error, where
from gridvision.sight.eye import View


class _StopAtDivision:
    """NumPy logs its floating-point faults here. One number divided by zero is an error, as it is in Python."""

    def write(self, message: str) -> None:
        if re.search(r"in scalar (divide|floor_divide|remainder)", message):
            raise ZeroDivisionError("division by zero")


def python_arithmetic() -> np.errstate:
    """Within this, what NumPy's functions return behaves in plain Python as it does in compiled code."""
    return np.errstate(all="ignore", divide="log", invalid="log", call=_StopAtDivision())


def read_only(array: np.ndarray) -> np.ndarray:
    locked = array.view()
    locked.flags.writeable = False
    return locked


def guarded(act: Callable[..., Any]) -> Act:
    """Hold an `act` to the contract in plain Python, as compiling it does."""

    def checked(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
        if act(read_only(params).view(Numbers), memory.view(Numbers), view, action) is not None:
            raise return_value_error(act)

    return checked


def guarded_world(function: Callable[[WorldState], Any], fields: Fields) -> Callable[[WorldState], None]:
    """The same for a world's `reset` or `advance`."""

    def checked(world: WorldState) -> None:
        if function(world) is not None:
            raise return_value_error(function, fields)

    return checked


def action_error(act: Act, action: Record, tick: int) -> PluginError:
    """Name the field of an action that is not finite, and the line that sets it."""
    values = {name: float(action[name]) for name in field_names(action.dtype)}
    name = max(values, key=lambda name: (not np.isfinite(values[name]), abs(values[name])))
    place = where(act, rf"\.{name}\b.*(?<![=!<>])=(?!=)")
    return PluginError(
        f"{place}: set action.{name} to {values[name]} on tick {tick}. An action must be made of finite numbers."
    )


class LineWatch:
    """While plain Python runs within this, it notes the user's line after which `inspect` began to find a fault."""

    def __init__(self, inspect: Callable[[], None]) -> None:
        self.fault: str | None = None  # with its line
        self._inspect, self._line = inspect, ""

    def __enter__(self) -> "LineWatch":
        self._outer = sys.gettrace()
        sys.settrace(lambda frame, *_: self._trace if is_user_file(frame.f_code.co_filename) else None)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer)

    def explains(self, error: Exception) -> bool:
        """A number that is not finite may well cause another error later in the same tick."""
        return self.fault is not None and (isinstance(error, WorldError) or "finite" in self.fault)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        try:
            self._inspect()
            self.fault = None
        except WorldError as error:
            self.fault = self.fault or f"{self._line}: {error}"
        running = frame.f_back if event == "return" and frame.f_back else frame  # a caller's line goes on
        self._line = f"{running.f_code.co_filename}, line {running.f_lineno}"
        return self._trace
