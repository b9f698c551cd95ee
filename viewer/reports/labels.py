"""Users' names as labels: short, distinct, wrapped to fit, and kept from reordering the text around them."""

import re
import textwrap
import warnings
from collections.abc import Sequence
from os.path import commonprefix

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from viewer.escaping import printable

LONGEST_NAME, HEAD = 28, 9  # letters: of a label, and of the start of a name that a label always keeps
LEFT_TO_RIGHT_MARK = "\u200e"

_LETTERS = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Words in a script such as Hebrew or Arabic. Left alone, they would take the numbers that follow along with them.
RIGHT_TO_LEFT = re.compile(f"{_LETTERS}(?:[ 0-9_\u200c\u200d-]*{_LETTERS})*")


def short_names(names: Sequence[str], longest: int = LONGEST_NAME) -> list[str]:
    """Cut each long name down to the part that tells it from the others. If that is not enough, number them."""
    plain = [printable(name) for name in names]
    short = [_excerpt(name, plain, longest) for name in plain]
    if len(set(short)) == len(short):
        return short
    return [f"{number}: {name}" for number, name in enumerate(short, 1)]


def _excerpt(name: str, others: Sequence[str], longest: int) -> str:
    if len(name) <= longest:
        return name
    shared = max((commonprefix([name, other]) for other in others if other != name), key=len, default="")  # noqa: RUF071
    room = longest - HEAD - 1
    word = len(re.sub(r"[^\W_]{0,6}$", "", shared))  # where the first word that differs begins
    start = min(word, len(name) - room)
    excerpt = name if start <= HEAD else f"{name[:HEAD]}…{name[start:]}"
    return excerpt if len(excerpt) <= longest else f"{excerpt[: longest - 1]}…"


def fitted(text: str, inches: float, bold: bool = False) -> str:
    """Text for a chart, on as many lines as it needs to be no wider than `inches`."""
    lines = [printable(text)]
    for letters in range(len(text) - 1, 0, -1):
        if width_of("\n".join(lines), bold) <= inches:
            break
        lines = textwrap.wrap(printable(text), letters)
    return RIGHT_TO_LEFT.sub(rf"{LEFT_TO_RIGHT_MARK}\g<0>{LEFT_TO_RIGHT_MARK}", "\n".join(lines))


def width_of(text: str, bold: bool = False) -> float:
    """In inches, of the widest line, as a label or in bold as a title."""
    font = FontProperties(size=11, weight="bold") if bold else FontProperties(size=10)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of missing letters, which are reported when the chart is drawn
        return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n")) / 72
