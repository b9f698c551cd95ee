"""Start the command, and turn a user's mistake or a stop into one message."""

import gc
import runpy
from pathlib import Path

from gridvision_cli.terminal import leave, prepare, tell


def start() -> None:
    gc.set_threshold(50_000)  # or importing numba and SciPy would set off many searches for cycles, in vain
    prepare()
    if clash := runpy.run_path(str(Path(__file__).parents[1] / "scenarios" / "shadowing.py"))["shadowed"]():
        tell(f"error: {clash}")
        leave(2)
    from gridvision_cli.stopping import stoppable  # which imports `scenarios`, now that it is known to be ours

    try:
        with stoppable():
            from gridvision_cli.entry import app

            app(prog_name="gridvision")
    except MemoryError:
        tell("error: out of memory. What was saved is safe. Use fewer --workers, or a machine with more memory.")
        leave(1)
    except Exception as error:
        from gridvision import GridvisionError

        if not isinstance(error, GridvisionError):
            raise
        tell(f"error: {error}")
        leave(2)
