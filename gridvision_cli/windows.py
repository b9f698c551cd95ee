"""A window that answers a command at once, though the engine takes seconds to import."""

import re
from contextlib import AbstractContextManager, nullcontext


def early_window(name: str, module: str, size: str = "1280x720", wanted: bool = True) -> AbstractContextManager[None]:
    """`module` opens the real one. A size that is not plainly good is left for that to read, or refuse."""
    if not (wanted and (sides := re.fullmatch(r"([1-9]\d{2,3})x([1-9]\d{2,3})", size, re.ASCII))):
        return nullcontext()
    from viewer.windows.display import opened_early

    return opened_early(name, (int(sides[1]), int(sides[2])), module)
