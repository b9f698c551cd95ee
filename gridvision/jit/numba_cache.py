"""Switching numba's `cache=True` off for functions whose file on disk does not decide their code."""

from collections.abc import Callable
from typing import Any

from numba.core.caching import Cache


def never_cache(global_name: str) -> None:
    """Have each function whose module has this global compiled afresh, whatever its decorator says."""
    usual = Cache.__init__

    def open_cache(cache: Any, py_func: Callable[..., Any]) -> None:
        if global_name in getattr(py_func, "__globals__", ()):
            cache._name, cache._cache_path, cache.flush = repr(py_func), None, lambda: None
            cache.disable()
        else:
            usual(cache, py_func)

    Cache.__init__ = open_cache
